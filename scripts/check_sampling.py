"""See which of a target's labels stand for the corpus, and weigh them."""

from pathlib import Path

from corpusmill.arrays import FloatArray
from corpusmill.evaluation.choice import Choice
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.sampling.check import check_sampling
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.lookup import Lookup
from corpusmill.workflow.script import run_step


def main(
    task: Path,
    labels: Path,
    features: list[Path],
    choice: Path,
    expected: Path,
    new: list[Path],
    words: list[Path],
    columns: Path,
    settings: Path,
    weighting: Path,
    sample: Path,
) -> None:
    own = cache.read_task(task, labels, cache.read_features(features))
    rest = ((each.ids, each.expected[own.target.name]) for each in cache.read_scored(new))
    weights, corpus = check_sampling(
        own,
        read_bundle(expected, FloatArray),
        rest,
        read_bundle(choice, Choice).fit.train,
        stamps.COMPARED.read(columns),
        Lookup([], words, min_documents=2).words,
        stamps.SAMPLING.read(settings),
    )
    write_bundle(weighting, weights)
    write_bundle(sample, corpus)


if __name__ == "__main__":
    run_step(main)
