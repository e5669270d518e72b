"""Give the stack its members that go by the codebook and the unlabelled documents."""

from pathlib import Path

from corpusmill.analysis.unlabelled import prototypes_of
from corpusmill.io.bundle import write_bundle
from corpusmill.models.codebook import codebook_members
from corpusmill.models.tuning import Tuned
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    fold: str,
    split: Path,
    scalings: list[Path],
    codebook: Path,
    unlabelled: list[Path],
    members: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    known = set(own.features.ids)
    rest = (shard.without(known) for shard in cache.read_shards(unlabelled))
    prototypes = prototypes_of(stamps.CODEBOOK.read(codebook), rest)
    folds = cache.read_prepared(split, fold, scalings, None)
    write_bundle(members, codebook_members(prototypes, own, folds), list[Tuned])


if __name__ == "__main__":
    run_step(main)
