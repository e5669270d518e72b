"""Reads a finished run's results, for the audit and the report."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from corpusmill.bundle import read_bundle
from corpusmill.evaluate.explanation import Explanation
from corpusmill.evaluate.outlook import Suggestions
from corpusmill.evaluate.prevalence import Share
from corpusmill.evaluate.results import Depth
from corpusmill.files import read_json


def read_depths(
    explanations: Sequence[Path],
    rankings: Sequence[Path],
    coefficients: Sequence[Path],
    shares: Sequence[Path],
    suggestions: Sequence[Path],
) -> Mapping[str, Depth]:
    """By the name of the target's folder, in which each of these lies."""
    estimated = {file.parent.name: read_json(file, dict[str, Share]) for file in shares}
    return {
        explanation.parent.name: Depth(
            explanation=read_bundle(explanation, Explanation),
            ranking=pd.read_parquet(ranking),
            coefficients=pd.read_parquet(weights),
            shares=estimated.get(explanation.parent.name, {}),
            suggestions=read_bundle(suggested, Suggestions),
        )
        for explanation, ranking, weights, suggested in zip(
            explanations, rankings, coefficients, suggestions, strict=True
        )
    }
