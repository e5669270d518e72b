"""Where every file lives: in the installed workflow, and in a study's folder."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package; a clone keeps it at the top.
HOME = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
RESOURCES = HOME / "resources"

CONFIG = Path("config/config.yaml")
RESULTS = Path("results")

REPORT = RESULTS / "report.html"
SUMMARY = RESULTS / "summary.txt"
DOCUMENTS = RESULTS / "documents.parquet"
FEATURES = RESULTS / "features.parquet"
SCALED = RESULTS / "scaled.parquet"
SPLIT = RESULTS / "split.parquet"
PREDICTIONS = RESULTS / "predictions.parquet"
PREDICTIONS_CSV = RESULTS / "predictions.csv"
EDGES = RESULTS / "edges.parquet"
CLUSTERS = RESULTS / "clusters.parquet"
FINDINGS = RESULTS / "findings.json"
METHODS = RESULTS / "methods.md"
PROVENANCE = RESULTS / "provenance.json"
FIGURES = RESULTS / "figures"
TABLES = RESULTS / "tables"
TARGETS = RESULTS / "targets"
LOGS = RESULTS / "logs"

WORK = RESULTS / "work"
LOCK = WORK / "lock"
JOBS_LOCK = WORK / "jobs.lock"
LEDGER = WORK / "ledger.json"
MISTAKES = WORK / "mistakes"
SOURCE = WORK / "source.json"
HASHES = WORK / "hashes.json"
PLACES = WORK / "places.json"
PLAN = WORK / "plan.json"
LABELS = WORK / "labels.json"
AGGREGATE = WORK / "aggregate.zip"
FOLDS = WORK / "folds.zip"
SHARDS = WORK / "shards"
STAMPS = WORK / "stamps"
SPOOL = WORK / "spool"
STORE = WORK / "store"
NETWORK = WORK / "network.zip"
EXPLORATION = WORK / "exploration.zip"
CLUSTERING = WORK / "clustering.zip"
# In a network study, the later steps see two shards: the labelled nodes, and all the others.
LINKED = LINKED_KNOWN, LINKED_UNKNOWN = "network-1", "network-2"


def listing(shard: str) -> Path:
    return SHARDS / shard / "listing.json"


def cells(shard: str) -> Path:
    return SHARDS / shard / "cells.json"


def extracted(shard: str) -> Path:
    return SHARDS / shard / "features.zip"


def predicted(shard: str) -> Path:
    return SHARDS / shard / "predictions.parquet"


def scalings(fold: str) -> Path:
    return WORK / "scalings" / f"{fold}.zip"


def target_work(target: str) -> Path:
    return WORK / "targets" / target


def selections(target: str, fold: str) -> Path:
    return target_work(target) / fold / "selections.zip"


def fit(target: str, fold: str, model: str) -> Path:
    return target_work(target) / fold / "fits" / f"{model}.zip"


def members(target: str, fold: str, block: str) -> Path:
    return target_work(target) / fold / "members" / f"{block}.zip"


def evaluation(target: str) -> Path:
    return target_work(target) / "evaluation.zip"


def explanation(target: str) -> Path:
    return target_work(target) / "explanation.zip"


def suggestions(target: str) -> Path:
    return target_work(target) / "suggestions.zip"


def offered(target: str) -> Path:
    return target_work(target) / "offered.json"


def prevalence(target: str) -> Path:
    return TARGETS / target / "prevalence.json"


def review(target: str) -> Path:
    return TARGETS / target / "review.csv"


def label_next(target: str) -> Path:
    return TARGETS / target / "label_next.csv"


def metrics(target: str) -> Path:
    return TARGETS / target / "metrics.json"


def held_out(target: str) -> Path:
    return TARGETS / target / "predictions.parquet"


def ranking(target: str) -> Path:
    return TARGETS / target / "ranking.parquet"


def coefficients(target: str) -> Path:
    return TARGETS / target / "coefficients.parquet"


def model(target: str) -> Path:
    return TARGETS / target / "model"
