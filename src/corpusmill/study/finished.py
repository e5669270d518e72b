"""Reads a finished run's results, for the audit and the report."""

import pandas as pd

from corpusmill import paths
from corpusmill.bundle import read_bundle
from corpusmill.evaluate.explanation import Explanation
from corpusmill.evaluate.exploration import Exploration
from corpusmill.evaluate.outlook import Suggestions
from corpusmill.evaluate.prevalence import Share
from corpusmill.evaluate.results import Depth, Intake, Labelled, Results, TargetResults
from corpusmill.features.feature_set import FeatureSet
from corpusmill.files import read_json
from corpusmill.models.clusters import Clustering
from corpusmill.study import cache, stamps
from corpusmill.study.lookup import Lookup


def read_results() -> Results:
    intake, keys = stamps.REPORT.read(), stamps.PREDICTION.read()
    is_full, has_clusters = cache.read_plan().is_full, cache.read_plan().has_clusters
    labelled, targets = None, []
    if keys:
        features = cache.read_aggregate().features
        labelled = Labelled(
            cache.read_labels(), cache.read_split(), pd.read_parquet(paths.PREDICTIONS)
        )
        targets = [_target(key, features, intake) for key in keys]
    lookup = Lookup()
    return Results(
        intake=intake,
        documents=pd.read_parquet(paths.DOCUMENTS),
        features=pd.read_parquet(paths.FEATURES),
        labelled=labelled,
        targets=targets,
        network=cache.read_network(),
        exploration=read_bundle(paths.EXPLORATION, Exploration) if is_full else None,
        clustering=read_bundle(paths.CLUSTERING, Clustering) if has_clusters else None,
        clusters=pd.read_parquet(paths.CLUSTERS) if has_clusters else None,
        texts_of=lookup.texts,
        words_of=lookup.words,
    )


def _target(key: str, features: FeatureSet, intake: Intake) -> TargetResults:
    task, depth = cache.read_task(key, features), None
    if intake.provenance.config.report == "full":
        depth = Depth(
            explanation=read_bundle(paths.explanation(key), Explanation),
            ranking=pd.read_parquet(paths.ranking(key)),
            coefficients=pd.read_parquet(paths.coefficients(key)),
            shares=read_json(paths.prevalence(key), dict[str, Share])
            if task.target.classes
            else {},
            suggestions=read_bundle(paths.suggestions(key), Suggestions),
        )
    return TargetResults(
        key, task, cache.read_evaluation(key), intake.coded[task.target.name], depth
    )
