"""Where every file lives: in the installed workflow, and in a study's folder."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

PathLike = str | os.PathLike[str]

_PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package; a clone keeps it at the top.
HOME = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
RESOURCES = HOME / "resources"

CONFIG = Path("config/config.yaml")
# Every table in it is a sheet of labels.
ROUNDS = Path("rounds")
RESULTS = Path("results")

LOGS = RESULTS / "logs"
# Which files under results/ corpusmill wrote, and where it puts any that has since been changed.
MANIFEST = RESULTS / ".corpusmill.json"
KEPT = RESULTS / "kept"
WORK = RESULTS / "work"

# Jobs write their results here. The last one copies them all to where `published` says.
STAGED = WORK / "staged"
REPORT = STAGED / "report.html"
SUMMARY = STAGED / "summary.txt"
DOCUMENTS = STAGED / "documents.parquet"
FEATURES = STAGED / "features.parquet"
SCALED = STAGED / "scaled.parquet"
SPLIT = STAGED / "split.parquet"
PREDICTIONS = STAGED / "predictions.parquet"
PREDICTIONS_CSV = STAGED / "predictions.csv"
UNCERTAINTY = STAGED / "uncertainty.parquet"
PASSAGES = STAGED / "passages.parquet"
TOPICS = STAGED / "topics.parquet"
EDGES = STAGED / "edges.parquet"
CLUSTERS = STAGED / "clusters.parquet"
FINDINGS = STAGED / "findings.json"
METHODS = STAGED / "methods.md"
PROVENANCE = STAGED / "provenance.json"
FIGURES = STAGED / "figures"
TABLES = STAGED / "tables"
TARGETS = STAGED / "targets"
# The files of figures/ and tables/, in one, since their names are not known beforehand.
EXPORTS = WORK / "exports.json"
# An output whose name ends so holds the digests of files that count for it, but no rule names.
WATCHED = "watched.json"
RECEIPT = WORK / f"published.{WATCHED}"
NOTICES = WORK / "notices.txt"

LOCK = WORK / "lock"
JOBS_LOCK = WORK / "jobs.lock"
LIFELINE = WORK / "lifeline.lock"
LEDGER = WORK / "outputs.json"
OUTDATED = WORK / "outdated"
LAID_OUT = WORK / "laid-out.json"
MISTAKES = WORK / "mistakes"
# How far a long step is.
# Raise it when a file of the cache changes its form, so that no command reads an older one.
CACHE_FORMAT = 2
PROGRESS = WORK / "progress.txt"
DIGESTS = WORK / "digests.zip"
# The ids in each shard: of this run, and of the latest that started any job.
PLACES = WORK / "shards.arrow"
LAST_PLACES = WORK / "places.arrow"
# The digest of the config as start-up last read it.
CONFIG_READ = WORK / "config.txt"
PLAN = WORK / "plan.json"
LABELS = WORK / "labels.json"
# The documents that models learn from: their ids, and any places in a network.
LABELLED = WORK / "labelled/documents.zip"
FINGERPRINTS = WORK / "labelled/fingerprints.zip"
FOLDS = WORK / "folds.zip"
SHARDS = WORK / "shards"
STAMPS = WORK / "stamps"
SPOOL = WORK / "spool"
STORE = WORK / "store"
NETWORK = WORK / "network/graph.zip"
# The neighbours block of every document, and what each lends to it.
NEIGHBOURS = WORK / "network/neighbours.zip"
LENT = WORK / "network/lent.zip"
NETWORK_PREDICTED = WORK / "network/scored.zip"
EXPLORATION = WORK / "exploration.zip"
TOPIC_TERMS = WORK / "topics.zip"
CLUSTERING = WORK / "clustering.zip"


def listing(shard: str) -> Path:
    return SHARDS / shard / "listing.json"


def cells(shard: str) -> Path:
    return SHARDS / shard / "cells.json"


def text(shard: str) -> Path:
    return SHARDS / shard / "text.zip"


def extracted(shard: str, block: str) -> Path:
    return SHARDS / shard / f"block-{block}.zip"


def watched(output: Path) -> Path:
    return output.with_suffix(f".{WATCHED}")


def aggregated(block: str) -> Path:
    return LABELLED.with_name(f"block-{block}.zip")


def predicted(shard: str) -> Path:
    return SHARDS / shard / "scored.zip"


def scalings(fold: str, block: str) -> Path:
    return WORK / "scalings" / fold / f"{block}.zip"


def target_work(target: str) -> Path:
    return WORK / "targets" / target


def selections(target: str, fold: str) -> Path:
    return target_work(target) / fold / "selections.zip"


def pair_selections(target: str, fold: str) -> Path:
    return target_work(target) / fold / "pair_selections.zip"


def fit(target: str, fold: str, model: str) -> Path:
    return target_work(target) / fold / "fits" / f"{model}.zip"


def members(target: str, fold: str, block: str) -> Path:
    return target_work(target) / fold / "members" / f"{block}.zip"


def codebook_members(target: str, fold: str) -> Path:
    return target_work(target) / fold / "codebook.zip"


def fold_encoder(target: str, fold: str, encoder: str) -> Path:
    return target_work(target) / fold / "encoders" / f"{encoder}.zip"


def fine_tuned_members(target: str, fold: str) -> Path:
    return target_work(target) / fold / "fine-tuned.zip"


def guesses(target: str) -> Path:
    return target_work(target) / "guesses.parquet"


def guessed(target: str) -> Path:
    return target_work(target) / "guessed.zip"


def choice(target: str) -> Path:
    return target_work(target) / "choice.zip"


def refitted_members(target: str, block: str) -> Path:
    return target_work(target) / "refitted" / f"{block}.zip"


def refitted(target: str) -> Path:
    return target_work(target) / "refitted.zip"


def cross_fitted(target: str) -> Path:
    return target_work(target) / "cross-fitted.zip"


def passage_model(target: str) -> Path:
    return target_work(target) / "passage-model.zip"


def expected(target: str) -> Path:
    return target_work(target) / "expected.zip"


def weighting(target: str) -> Path:
    return target_work(target) / "weighting.zip"


def sample(target: str) -> Path:
    return target_work(target) / "sample.zip"


def agreement(target: str) -> Path:
    return target_work(target) / "agreement.zip"


def estimates(target: str) -> Path:
    return target_work(target) / "estimates.zip"


def evaluation(target: str) -> Path:
    return target_work(target) / "evaluation.zip"


def explanation(target: str) -> Path:
    return target_work(target) / "explanation.zip"


def top_features(target: str) -> Path:
    return target_work(target) / "top_features.zip"


def learning_curve(target: str) -> Path:
    return target_work(target) / "learning_curve.json"


def suggestions(target: str) -> Path:
    return target_work(target) / "suggestions.zip"


def prevalence(target: str) -> Path:
    return TARGETS / target / "prevalence.json"


def estimate_table(target: str) -> Path:
    return TARGETS / target / "estimates.parquet"


def regression(target: str) -> Path:
    return TARGETS / target / "regression.parquet"


def agreement_table(target: str) -> Path:
    return TARGETS / target / "agreement.parquet"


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


def published(staged: Path) -> Path:
    return RESULTS / str(staged).rpartition(f"{STAGED}/")[2]


def of_target(target: str) -> list[Path]:
    """Every result that a target can have."""
    own = (metrics, held_out, ranking, model, coefficients, prevalence, review, label_next)
    return [path(target) for path in (*own, estimate_table, regression, agreement_table)]


# Every result that a study can have, apart from those in the folders.
OF_STUDY = (
    *(REPORT, SUMMARY, FINDINGS, METHODS, PROVENANCE, DOCUMENTS, FEATURES, SCALED, SPLIT),
    *(PREDICTIONS, PREDICTIONS_CSV, UNCERTAINTY, PASSAGES, TOPICS, EDGES, CLUSTERS),
)
# The files and folders that a run writes in.
WRITTEN = (*map(published, (*OF_STUDY, FIGURES, TABLES, TARGETS)), MANIFEST, LOGS, WORK)


def file_names(titles: Iterable[str]) -> dict[str, str]:
    """A name for each that is safe in a path, a wildcard and a command, and is its own."""
    names: dict[str, str] = {}
    for title in titles:
        name = re.sub(r"[^\w.-]|^[.-]", "_", title)[:60]
        while name.casefold() in map(str.casefold, names.values()):
            name += "_"
        names[title] = name
    return names
