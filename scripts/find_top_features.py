"""Find what sets a target's classes apart, whatever the model."""

from pathlib import Path

from corpusmill.analysis.top_features import find_top_features
from corpusmill.io.bundle import write_bundle
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.lookup import Lookup, ZoneLookup
from corpusmill.workflow.script import run_step


def main(
    documents: str,
    task: Path,
    labels: Path,
    features: list[Path],
    split: Path,
    scalings: list[Path],
    texts: list[Path],
    listings: list[Path],
    parsing: Path,
    code: Path,
    top: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    folds = cache.read_prepared(split, "1", scalings, None)
    zones = ZoneLookup(texts, listings, Path(documents), stamps.PARSING.read(parsing))
    write_bundle(top, find_top_features(own, folds, Lookup(texts).texts, zones.texts))


if __name__ == "__main__":
    run_step(main)
