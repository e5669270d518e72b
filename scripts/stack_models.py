"""Combine the blocks' models on their out-of-fold scores."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.models.stack import stack_models
from corpusmill.script import run_step
from corpusmill.study import cache


def main(target: str, fold: str) -> None:
    members, task = cache.read_members(target, fold), cache.read_task(target)
    fit = stack_models(members, task, cache.read_prepared(target, fold))
    write_bundle(paths.fit(target, fold, "stack"), fit)
    for candidate, score in fit.tried:
        print(f"{task.target.metric} {score:.4f} with {candidate.parameters(task.target)}")


if __name__ == "__main__":
    run_step(main)
