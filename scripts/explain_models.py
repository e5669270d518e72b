"""Find what sets a target's classes apart, and what each block and each further label adds."""

from pathlib import Path

from corpusmill.analysis.explanation import explain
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
    selections: Path,
    fits: list[Path],
    members: list[Path],
    texts: list[Path],
    listings: list[Path],
    parsing: Path,
    settings: Path,
    explanation: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    folds, groups = (
        cache.read_prepared(split, "1", scalings, selections),
        cache.read_split(split).groups,
    )
    fitted = cache.read_fits(fits, stamps.EVALUATION.read(settings))
    first = {model: each[0] for model, each in fitted.items()}
    zones = ZoneLookup(texts, listings, Path(documents), stamps.PARSING.read(parsing))
    write_bundle(
        explanation,
        explain(
            own, folds, first, cache.read_members(members), groups, Lookup(texts).texts, zones.texts
        ),
    )


if __name__ == "__main__":
    run_step(main)
