"""Learn vocabularies, weights and scales for one outer fold and each of its inner folds."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.prepare.scaling import Scaling, learn_scaling
from corpusmill.script import run_step
from corpusmill.study import cache, stamps


def main(fold: str) -> None:
    features, recipe = cache.read_aggregate().features, stamps.SCALING.read()
    scalings = [learn_scaling(features, each.train, recipe) for each in cache.read_folds(fold)]
    write_bundle(paths.scalings(fold), scalings, list[Scaling])


if __name__ == "__main__":
    run_step(main)
