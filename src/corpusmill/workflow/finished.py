"""Reads a finished run's results, for the audit and the report."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from corpusmill.analysis.explanation import Explanation
from corpusmill.analysis.learning_curve import Curve
from corpusmill.analysis.suggestions import Suggestions
from corpusmill.analysis.top_features import TopFeatures
from corpusmill.audit.results import Depth
from corpusmill.io.bundle import read_bundle
from corpusmill.io.files import read_json


def read_depths(
    explanations: Sequence[Path],
    top_features: Sequence[Path],
    curves: Sequence[Path],
    rankings: Sequence[Path],
    coefficients: Sequence[Path],
    suggestions: Sequence[Path],
) -> Mapping[str, Depth]:
    """What a full report shows of each target, by the name of the folder that its files are in."""
    return {
        explanation.parent.name: Depth(
            explanation=read_bundle(explanation, Explanation),
            top=read_bundle(top, TopFeatures),
            curve=read_json(curve, Curve),
            ranking=pd.read_parquet(ranking),
            coefficients=pd.read_parquet(weights),
            suggestions=read_bundle(suggested, Suggestions),
        )
        for explanation, top, curve, ranking, weights, suggested in zip(
            explanations, top_features, curves, rankings, coefficients, suggestions, strict=True
        )
    }
