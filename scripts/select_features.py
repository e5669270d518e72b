"""Rank features for one target, on each fold's training rows."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.prepare.selection import Selection
from corpusmill.script import run_step
from corpusmill.study import cache


def main(target: str, fold: str) -> None:
    task = cache.read_task(target)
    folds = zip(cache.read_folds(fold), cache.read_scalings(fold), strict=True)
    selections = [task.select(each.train, scaling) for each, scaling in folds]
    write_bundle(paths.selections(target, fold), selections, list[Selection])


if __name__ == "__main__":
    run_step(main)
