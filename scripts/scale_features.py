"""Learn one block's vocabulary, weights or scales, for an outer fold and its inner folds."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.preprocessing.scaling import Scaling, learn_scaling
from corpusmill.progress import track
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(fold: str, features: list[Path], split: Path, settings: Path, scalings: Path) -> None:
    block, preprocessing = cache.read_features(features), stamps.SCALING.read(settings)
    learned = [
        learn_scaling(block, each.train, preprocessing)
        for each in track(cache.read_folds(split, fold), "fold")
    ]
    write_bundle(scalings, learned, list[Scaling])


if __name__ == "__main__":
    run_step(main)
