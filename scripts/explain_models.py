"""Find what sets a target's classes apart, and what each block and each further label adds."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.evaluate.explanation import explain
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.study.lookup import Lookup


def main(target: str) -> None:
    task, folds = cache.read_task(target), cache.read_prepared(target, "1")
    fits = {model: cache.read_fits(target, model)[0] for model in stamps.EVALUATION.read(target)}
    members, groups = cache.read_members(target, "1"), cache.read_split().groups
    write_bundle(
        paths.explanation(target), explain(task, folds, fits, members, groups, Lookup().texts)
    )


if __name__ == "__main__":
    run_step(main)
