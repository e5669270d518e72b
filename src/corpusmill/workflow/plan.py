"""The shape of a study's DAG."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from corpusmill import paths
from corpusmill.corpus.shards import is_labelled
from corpusmill.features.block import Block
from corpusmill.features.blocks.fine_tuned import FINE_TUNED
from corpusmill.features.registry import BLOCKS, TABLE_PARTS
from corpusmill.models.planning import LINKS_ALONE
from corpusmill.models.registry import STACK

# What a job holds: the labelled documents, a row of every document, or every document.
Scope = Literal["labelled", "rows", "corpus"]
# For each shard, on top of what any job needs.
_MB = {"labelled": 250, "rows": 25, "corpus": 250}
_MINUTES = {"labelled": 3, "rows": 0.1, "corpus": 1}
_BASE_MB, _BASE_MINUTES = 1000, 10
# The priorities of steps that many others wait for, and of those that only the report does.
AWAITED, IN_SPARE_TIME = 3, -2
_QUICK = ("baseline", "naive_bayes", "wvrn", LINKS_ALONE, STACK)
_MOST_WORKERS = 5
_Resource = Callable[..., int]


@dataclass(frozen=True)
class Plan:
    # The folder that the documents' paths start from, or the file that they were spooled to.
    documents: Path
    # Between them they hold each document once.
    shards: list[str]
    folds: list[str]
    # Each target's models, by the target's name as it stands in file names.
    targets: dict[str, list[str]]
    # The blocks that models use, and those that are taken from each shard.
    blocks: list[str]
    extracted: list[str]
    has_network: bool
    has_passages: bool
    has_topics: bool
    has_clusters: bool
    is_full: bool
    has_estimates: bool
    has_regressions: bool
    # The targets whose classes' shares are estimated, and those for which features are selected.
    classed: list[str]
    selecting: list[str]
    # The targets that several coders have coded, with a model or without.
    coded: list[str]
    # The targets that go by their codebook alone, and those whose stack it helps.
    guessed: list[str]
    guided: list[str]
    # How many encoders are fine-tuned for each outer fold, by target; empty at a lower effort.
    n_encoders: dict[str, int]
    # Further shards, of the labelled documents that lie in unlabelled ones.
    copies: list[str]
    # By target, the plain model that reads only the words, and so may be one of their members.
    rivals: dict[str, str]
    cache_format: int = paths.CACHE_FORMAT

    @property
    def labelled(self) -> list[str]:
        return [shard for shard in self.shards if is_labelled(shard)] + self.copies

    @property
    def unlabelled(self) -> list[str]:
        return [shard for shard in self.shards if not is_labelled(shard)]

    @property
    def quick(self) -> list[str]:
        """The blocks that are extracted together, while a shard's pages are parsed."""
        return [name for name in self.extracted if not BLOCKS[name].is_slow]

    @property
    def plain(self) -> list[str]:
        """The blocks that one plain model reads."""
        return [name for name in self.blocks if BLOCKS[name].is_plain] or self.blocks

    @property
    def tabulated(self) -> list[str]:
        return [name for name in self.extracted if set(BLOCKS[name].parts) & set(TABLE_PARTS)]

    def among_extracted(self, blocks: Collection[str]) -> list[str]:
        return [name for name in self.extracted if name in blocks]

    def texts(self, shards: list[str]) -> list[Path]:
        return list(map(paths.text, shards))

    def extracted_files(self, shards: list[str], blocks: list[str] | None = None) -> list[Path]:
        names = self.extracted if blocks is None else blocks
        return [paths.extracted(shard, name) for shard in shards for name in names]

    def watched_files(self, shards: list[str], blocks: list[str]) -> list[Path]:
        own = [name for name in blocks if BLOCKS[name].runs_user_code]
        return list(map(paths.watched, self.extracted_files(shards, own)))

    def labelled_parts(self, block: str) -> list[Path]:
        """The files that hold a block's features of the labelled documents."""
        if BLOCKS[block].reads == "network":
            return [paths.NEIGHBOURS]
        return self.extracted_files(self.labelled, [block])

    def features(self, blocks: list[str] | None = None) -> list[Path]:
        """The labelled documents, with some blocks or all, and any that a transform goes by."""
        names = self.blocks if blocks is None else blocks
        needed = (
            each for name in names if BLOCKS[name].reads == "network" for each in BLOCKS[name].needs
        )
        return [paths.LABELLED, *map(paths.aggregated, dict.fromkeys([*names, *needed]))]

    def scalings(self, fold: str, blocks: list[str] | None = None) -> list[Path]:
        return [paths.scalings(fold, name) for name in (self.blocks if blocks is None else blocks)]

    def read_by_members(self, target: str, block: str) -> list[str]:
        """Selection ranks all blocks together. Without it, members need only their own."""
        return self.blocks if target in self.selecting else [block]

    def members(self, target: str, fold: str) -> list[Path]:
        blocks = self.blocks if STACK in self.targets[target] else []
        by_codebook = [paths.codebook_members(target, fold)] * (target in self.guided)
        fine_tuned = [paths.fine_tuned_members(target, fold)] * (target in self.n_encoders)
        own = [paths.members(target, fold, block) for block in blocks if block != FINE_TUNED]
        return own + by_codebook + fine_tuned

    def refitted_members(self, target: str) -> list[Path]:
        """With selection, each block's job would have to rank all features again."""
        is_apart = STACK in self.targets[target] and target not in self.selecting
        large = (name for name in self.blocks if BLOCKS[name].fitting_cost and is_apart)
        return [paths.refitted_members(target, name) for name in large]

    def encoders(self, target: str, folds: list[str]) -> list[Path]:
        numbers = [str(number + 1) for number in range(self.n_encoders.get(target, 0))]
        return [paths.fold_encoder(target, fold, number) for fold in folds for number in numbers]

    @property
    def predicting(self) -> Block[Any] | type[Block[Any]]:
        """The block that predicting a shard costs as much as."""
        return BLOCKS["embeddings"] if self.n_encoders else Block

    def fits(self, target: str, folds: list[str]) -> list[Path]:
        return [paths.fit(target, fold, model) for fold in folds for model in self.targets[target]]

    def network(self) -> list[Path]:
        return [paths.NETWORK] * self.has_network

    def of_neighbours(self, path: Path) -> list[Path]:
        return [path] * any(BLOCKS[name].reads == "network" for name in self.blocks)

    def predicted(self) -> list[Path]:
        if self.has_network:
            return [paths.NETWORK_PREDICTED]
        return list(map(paths.predicted, self.unlabelled))

    def each_target(self, path: Callable[[str], Path], *, if_full: bool = False) -> list[Path]:
        return [] if if_full and not self.is_full else list(map(path, self.targets))

    def estimated(self, path: Callable[[str], Path]) -> list[Path]:
        return self.each_target(path) * self.has_estimates

    def results(self) -> list[Path]:
        files = [paths.DOCUMENTS, paths.FEATURES]
        files += [paths.EDGES] * self.has_network + [paths.CLUSTERS] * self.has_clusters
        files += [paths.PASSAGES] * self.has_passages + [paths.TOPICS] * self.has_topics
        if self.targets:
            files += [paths.SPLIT, paths.SCALED]
        if self.targets or self.guessed:
            files += [paths.PREDICTIONS, paths.PREDICTIONS_CSV, paths.UNCERTAINTY]
        of_guessed = (paths.metrics, paths.model, paths.prevalence)
        files += [path(target) for target in self.guessed for path in of_guessed]
        per_target = [paths.metrics, paths.held_out, paths.ranking, paths.model, paths.coefficients]
        if self.is_full:
            per_target += [paths.review, paths.label_next]
        if self.has_estimates:
            per_target += [paths.estimate_table, *[paths.regression] * self.has_regressions]
            files += map(paths.prevalence, self.classed)
        files += [path(target) for target in self.targets for path in per_target]
        files += map(paths.agreement_table, self.coded)
        return [*files, paths.REPORT, paths.SUMMARY, paths.FINDINGS, paths.METHODS]

    def published(self) -> list[Path]:
        return [paths.published(path) for path in (*self.results(), paths.PROVENANCE)]

    def memory(self, scope: Scope, besides: int = 0) -> _Resource:
        """Megabytes for a job that holds so much of the study."""
        needed = _BASE_MB + besides + _MB[scope] * self._shards_in(scope)
        if scope == "rows":  # these jobs read the labelled documents too
            needed += _MB["labelled"] * self._shards_in("labelled")
        return doubling(needed)

    def minutes(self, scope: Scope) -> _Resource:
        return doubling(_BASE_MINUTES + math.ceil(_MINUTES[scope] * self._shards_in(scope)))

    def workers(self, target: str, name: str, cores: int | None) -> int:
        """How many folds of a model, or of a block's members, are fitted side by side.

        Each job gets its share of the cores, so that a study with few long fits leaves none idle.
        """
        total = len(self.folds) * sum(sum(own.values()) for own in self._fitting_costs.values())
        share = (cores or 1) * self._fitting_costs[target].get(name, 0) // max(total, 1)
        return max(1, min(share, _MOST_WORKERS))

    def selecting_workers(self, target: str, cores: int | None) -> int:
        """Likewise for selection, which every fit waits for."""
        n_jobs = len(self.folds) * len(self.selecting)
        return max(1, min((cores or 1) // n_jobs, _MOST_WORKERS)) if target in self.selecting else 1

    @cached_property
    def _fitting_costs(self) -> dict[str, dict[str, int]]:
        of_blocks = {name: BLOCKS[name].fitting_cost for name in self.blocks}
        return {
            target: {name: 2 for name in models if name not in (*_QUICK, self.rivals.get(target))}
            | (of_blocks if STACK in models else {})
            for target, models in self.targets.items()
        }

    def fine_tuning_threads(self, target: str, cores: int | None) -> int:
        """Encoders run side by side, which is quicker than in turn on more threads.

        Further threads take only half of the cores: PyTorch's wait for each other by spinning,
        and are ten times slower once another program wants a core.
        """
        return max(1, (cores or 1) // (2 * self.n_encoders[target] * len(self.folds)))

    def fine_tuning_minutes(self) -> _Resource:
        """A shard has up to a million tokens, which take an hour without bfloat16."""
        return doubling(_BASE_MINUTES + 60 * len(self.labelled))

    def _shards_in(self, scope: Scope) -> int:
        is_few = scope == "labelled" and not self.has_network
        return len(self.labelled if is_few else self.shards)


def shard_priority(wildcards: Mapping[str, str]) -> int:
    """Unlabelled shards fill the cores that fitting leaves idle."""
    return 0 if is_labelled(wildcards["shard"]) else -1


def block_priority(wildcards: Mapping[str, str]) -> int:
    """Long fits start first, so that none is left running alone."""
    return BLOCKS[wildcards["block"]].fitting_cost


def doubling(needed: int) -> _Resource:
    """A resource of a rule, with twice as much at each retry."""
    return lambda wildcards, attempt: needed * 2 ** (attempt - 1)
