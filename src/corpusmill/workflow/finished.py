"""Reads a finished run's results, for the audit and the report."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from corpusmill.analysis.explanation import Explanation
from corpusmill.analysis.suggestions import Suggestions
from corpusmill.audit.results import Depth
from corpusmill.io.bundle import read_bundle


def read_depths(
    explanations: Sequence[Path],
    rankings: Sequence[Path],
    coefficients: Sequence[Path],
    suggestions: Sequence[Path],
) -> Mapping[str, Depth]:
    """What a full report shows of each target, by the name of the folder that its files are in."""
    return {
        explanation.parent.name: Depth(
            explanation=read_bundle(explanation, Explanation),
            ranking=pd.read_parquet(ranking),
            coefficients=pd.read_parquet(weights),
            suggestions=read_bundle(suggested, Suggestions),
        )
        for explanation, ranking, weights, suggested in zip(
            explanations, rankings, coefficients, suggestions, strict=True
        )
    }
