"""A study's latest finished run, for the commands that ask about it. It loads little."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from corpusmill import paths
from corpusmill.errors import UserError, suggest
from corpusmill.io.files import file_digest
from corpusmill.io.tables import read_parquet
from corpusmill.terminal import RUN_FIRST


@dataclass(frozen=True)
class LastRun:
    study: Path

    @property
    def has_cache(self) -> bool:
        return (self.study / paths.RECEIPT).exists() and (
            json.loads((self.study / paths.PLAN).read_bytes()).get("cache_format")
            == paths.CACHE_FORMAT
        )

    def check_cache(self) -> None:
        if not self.has_cache:
            raise UserError(
                f"The cache in {self.study / paths.WORK} is not of a finished run of this "
                "version.\nRun the study first."
            )

    @cached_property
    def _provenance(self) -> dict[str, Any]:
        return json.loads(self.result(paths.PROVENANCE).read_bytes())

    @property
    def config(self) -> dict[str, Any]:
        """With its defaults."""
        return self._provenance["config"]

    @cached_property
    def plan(self) -> dict[str, Any]:
        self.check_cache()
        return json.loads((self.study / paths.PLAN).read_bytes())

    @property
    def notes(self) -> list[str]:
        inputs = (each for each in self._provenance["inputs"].items() if each[0] != "documents")
        changed = [name for name, digest in inputs if file_digest(self.study / name) != digest]
        if (read := self.study / paths.CONFIG_READ).exists():
            if not self.has_cache:
                return [f"{self.study} has steps left to run, so this is of its last finished run."]
            changed += [paths.CONFIG] * (read.read_text() != file_digest(self.study / paths.CONFIG))
        return [
            f"{self.study / name} has changed, but this is of the last run. Run the study again."
            for name in changed[:1]
        ]

    @cached_property
    def tested(self) -> set[str]:
        """The documents of a fixed test part. Under cross-validation there is none."""
        if not self.has(paths.SPLIT) or self.config["split"]["scheme"] != "holdout":
            return set()
        split = self.table(paths.SPLIT).select(["id", "part"]).to_pydict()
        return {id for id, part in zip(*split.values(), strict=True) if part == "test"}

    def key(self, target: str) -> str:
        """A target's name as it stands in file names."""
        keys = paths.file_names(self.config["targets"])
        if target not in keys:
            fix = suggest(target, keys) if keys else "Add it to targets in the config."
            raise UserError(f'The results have no target "{target}".\n{fix}')
        return keys[target]

    def metrics(self, target: str) -> dict[str, Any]:
        return json.loads(self.result(paths.metrics(self.key(target))).read_bytes())

    @property
    def predicted(self) -> list[str]:
        """The targets that have a model."""
        return [name for name in self.config["targets"] if self.has(paths.metrics(self.key(name)))]

    def classes(self, target: str) -> list[str]:
        """In their order; none for a number."""
        import pyarrow.parquet as pq

        titles = pq.read_schema(self.result(paths.PREDICTIONS)).names
        return [x.removeprefix(f"{target}_p_") for x in titles if x.startswith(f"{target}_p_")]

    def has(self, result: Path) -> bool:
        return (self.study / paths.published(result)).exists()

    def table(self, result: Path) -> pa.Table:
        return read_parquet(self.result(result))

    def result(self, result: Path, fix: str = RUN_FIRST) -> Path:
        if not self.has(result):
            raise UserError(f"There is no {self.study / paths.published(result)}.\n{fix}")
        return self.study / paths.published(result)
