"""Join one block of the labelled shards, with rows and terms in sorted order."""

from pathlib import Path

from corpusmill.features.aggregation import aggregate
from corpusmill.io.bundle import write_bundle
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(labelled: Path, shards: list[Path], settings: Path, features: Path) -> None:
    parts, ids = list(cache.read_shards(shards)), cache.read_features([labelled]).ids
    write_bundle(features, aggregate(parts, ids, stamps.AGGREGATION.read(settings)))


if __name__ == "__main__":
    run_step(main)
