"""Tune the stack's models of one block, and keep their out-of-fold scores."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.models.members import tune_members
from corpusmill.models.tuning import Tuned
from corpusmill.script import run_step
from corpusmill.study import cache, stamps


def main(target: str, fold: str, block: str) -> None:
    task, folds = cache.read_task(target), cache.read_prepared(target, fold)
    members = tune_members(stamps.MEMBERS.read(target, block), task, folds)
    write_bundle(paths.members(target, fold, block), members, list[Tuned])


if __name__ == "__main__":
    run_step(main)
