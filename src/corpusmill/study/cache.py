"""Reads what earlier steps left under results/."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.bundle import read_bundle
from corpusmill.corpus.columns import SheetCells
from corpusmill.corpus.labels import Labels
from corpusmill.evaluate.results import Provenance
from corpusmill.evaluate.scores import Evaluation
from corpusmill.features.aggregation import Aggregate
from corpusmill.features.columns import with_cells
from corpusmill.features.extraction import Extracted
from corpusmill.features.feature_set import FeatureSet
from corpusmill.files import read_json
from corpusmill.models.fits import Fit
from corpusmill.models.tuning import PreparedFold, Tuned
from corpusmill.prepare.network import Network
from corpusmill.prepare.scaling import Scaling
from corpusmill.prepare.selection import Selection
from corpusmill.prepare.split import Fold, Split
from corpusmill.prepare.strata import truth_of
from corpusmill.prepare.task import Task
from corpusmill.study import stamps
from corpusmill.study.plan import Plan


def _with_terms(blocks: Collection[str]) -> Callable[[Any], None]:
    """Trims a shard to some blocks of terms. They are most of it."""

    def trim(contents: Any) -> None:
        terms = contents["features"]["terms"]
        contents["features"]["terms"] = {name: terms[name] for name in terms if name in blocks}

    return trim


def map_words(shard: str) -> FeatureSet:
    """A shard's words, for taking a few rows. Only what is touched is read from the disk."""
    extracted = read_bundle(paths.extracted(shard), Extracted, _with_terms(["words"]), mapped=True)
    return extracted.features.only(["words"])


def read_shard(shard: str, *, terms: bool = True) -> Extracted:
    """A shard's extracted features, with its cells of the sheet."""
    extracted = read_bundle(paths.extracted(shard), Extracted, None if terms else _with_terms([]))
    if shard in paths.LINKED:  # made from shards that had theirs
        return extracted
    cells = read_json(paths.cells(shard), SheetCells)
    return replace(extracted, features=with_cells(extracted.features, cells))


def read_plan() -> Plan:
    return read_json(paths.PLAN, Plan)


def read_provenance() -> Provenance:
    """With the files that Python features turned out to read."""
    provenance, opened = stamps.REPORT.read().provenance, dict[str, str]()
    for watched in filter(Path.exists, map(paths.watched, read_plan().shards)):
        opened |= read_json(watched, dict[str, str])
    found = {name: digest for name, digest in sorted(opened.items()) if digest}
    return replace(provenance, inputs=provenance.inputs | found)


def read_network() -> Network | None:
    return read_bundle(paths.NETWORK, Network) if read_plan().has_network else None


def read_aggregate() -> Aggregate:
    return read_bundle(paths.AGGREGATE, Aggregate)


def read_labels() -> Labels:
    return read_json(paths.LABELS, Labels)


def read_split() -> Split:
    return read_bundle(paths.FOLDS, Split)


def read_folds(outer: str) -> list[Fold]:
    return read_split().outer[int(outer) - 1].folds


def read_scalings(outer: str) -> list[Scaling]:
    return read_bundle(paths.scalings(outer), list[Scaling])


def read_task(target: str, features: FeatureSet | None = None) -> Task:
    settings = stamps.TASK.read(target)
    features = features or read_aggregate().features
    truth = truth_of(read_labels(), settings.target, features.ids)
    return Task(**vars(settings), features=features, truth=truth)


def read_prepared(target: str, outer: str) -> list[PreparedFold]:
    selections = read_bundle(paths.selections(target, outer), list[Selection])
    return list(map(PreparedFold, read_folds(outer), read_scalings(outer), selections))


def read_members(target: str, outer: str) -> list[Tuned]:
    files = (paths.members(target, outer, block) for block in stamps.STACK.read(target))
    return [member for file in files for member in read_bundle(file, list[Tuned])]


def read_fits(target: str, model: str) -> list[Fit]:
    folds = range(1, len(read_split().outer) + 1)
    return [read_bundle(paths.fit(target, str(fold), model), Fit) for fold in folds]


def read_evaluation(target: str) -> Evaluation:
    return read_bundle(paths.evaluation(target), Evaluation)
