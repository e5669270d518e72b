"""The shape of a study's DAG."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from corpusmill import paths
from corpusmill.corpus.shards import is_labelled

# What a job holds: one shard, the labelled documents, a row of every document, or every document.
Scope = Literal["shard", "labelled", "rows", "corpus"]
# For each shard, on top of what any job needs.
_MB = {"shard": 1000, "labelled": 250, "rows": 25, "corpus": 250}
_MINUTES = {"labelled": 3, "rows": 0.1, "corpus": 1}
_BASE_MB, _BASE_MINUTES = 1000, 10
# Jobs of one shard are submitted by the dozen, and their times add up, so they ask for little.
_SHARD_MINUTES, _SLOW_SHARD_MINUTES = 5, 30
_SLOW_BLOCKS = {"linguistic", "embeddings"}
_LARGE_BLOCKS = ("words", "characters", "neighbours")


@dataclass(frozen=True)
class Plan:
    shards: list[str]
    folds: list[str]
    # Each target's models, by the target's name as it stands in file names.
    targets: dict[str, list[str]]
    # The blocks that a stack has members for.
    blocks: list[str]
    has_network: bool
    has_clusters: bool
    is_full: bool
    # The targets that have classes.
    classed: list[str]

    @property
    def labelled(self) -> list[str]:
        """The shards that models learn from."""
        own = [shard for shard in self.shards if is_labelled(shard)]
        return [paths.LINKED_KNOWN] if self.has_network else own

    @property
    def unlabelled(self) -> list[str]:
        own = [shard for shard in self.shards if not is_labelled(shard)]
        return [paths.LINKED_UNKNOWN] if self.has_network else own

    def shard_files(self, shards: list[str]) -> list[Path]:
        """All that reading the shards depends on."""
        cells = [paths.cells(shard) for shard in shards if shard not in paths.LINKED]
        return [*map(paths.extracted, shards), *cells]

    def memory(self, scope: Scope) -> Callable[..., int]:
        """Megabytes for a job that holds so much of the study."""
        needed = _BASE_MB + _MB[scope] * self._shards_in(scope)
        if scope == "rows":  # these jobs read the labelled documents too
            needed += _MB["labelled"] * self._shards_in("labelled")
        return _doubling(needed)

    def minutes(self, scope: Scope) -> Callable[..., int]:
        if scope == "shard":
            is_slow = not _SLOW_BLOCKS.isdisjoint(self.blocks)
            return _doubling(_SLOW_SHARD_MINUTES if is_slow else _SHARD_MINUTES)
        return _doubling(_BASE_MINUTES + math.ceil(_MINUTES[scope] * self._shards_in(scope)))

    def minutes_to_predict(self) -> Callable[..., int]:
        return self.minutes("corpus") if self.has_network else _doubling(_SHARD_MINUTES)

    def _shards_in(self, scope: Scope) -> int:
        if scope == "labelled" and not self.has_network:
            return len(self.labelled)
        return 1 if scope == "shard" else len(self.shards)

    def shard_priority(self, wildcards: Mapping[str, str]) -> int:
        """Unlabelled shards fill the cores that fitting leaves idle."""
        return 0 if is_labelled(wildcards["shard"]) else -1

    def block_priority(self, wildcards: Mapping[str, str]) -> int:
        """Long fits start first, so that none is left running alone."""
        return int(wildcards["block"] in _LARGE_BLOCKS)

    def fits(self, target: str) -> list[Path]:
        models = self.targets[target]
        return [paths.fit(target, fold, model) for fold in self.folds for model in models]

    def tables(self) -> list[Path]:
        """Every result that comes before the report."""
        files = [paths.DOCUMENTS, paths.FEATURES]
        files += [paths.EDGES] * self.has_network + [paths.CLUSTERS] * self.has_clusters
        if self.targets:
            files += [paths.SPLIT, paths.SCALED, paths.PREDICTIONS, paths.PREDICTIONS_CSV]
        per_target = [paths.metrics, paths.held_out, paths.ranking, paths.model, paths.coefficients]
        if self.is_full:
            per_target += [paths.review, paths.label_next]
            files += map(paths.prevalence, self.classed)
        return files + [path(target) for target in self.targets for path in per_target]

    def analyses(self) -> list[Path]:
        """What only a full report shows."""
        own = [
            path(each) for each in self.targets for path in (paths.explanation, paths.suggestions)
        ]
        return [paths.EXPLORATION, *own] if self.is_full else []

    def results(self) -> list[Path]:
        return [*self.tables(), paths.REPORT, paths.SUMMARY, paths.FINDINGS, paths.METHODS]

    def published(self) -> list[Path]:
        return [paths.published(path) for path in (*self.results(), paths.PROVENANCE)]


def _doubling(needed: int) -> Callable[..., int]:
    """A resource of a rule, with twice as much at each retry."""
    return lambda wildcards, attempt: needed * 2 ** (attempt - 1)


def file_names(targets: Iterable[str]) -> dict[str, str]:
    """A name for each target that is safe in a path, a wildcard and a command, and is its own."""
    names: dict[str, str] = {}
    for target in targets:
        name = re.sub(r"[^\w.-]|^[.-]", "_", target)[:60]
        while name.casefold() in map(str.casefold, names.values()):
            name += "_"
        names[target] = name
    return names
