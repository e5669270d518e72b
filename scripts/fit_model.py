"""Tune one model on the inner folds, then predict the outer fold's test rows."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.models.fits import fit_model
from corpusmill.script import run_step
from corpusmill.study import cache, stamps


def main(target: str, fold: str, model: str) -> None:
    task = cache.read_task(target)
    fit = fit_model(stamps.MODEL.read(target, model), task, cache.read_prepared(target, fold))
    write_bundle(paths.fit(target, fold, model), fit)
    for candidate, score in fit.tried:
        print(f"{task.target.metric} {score:.4f} with {candidate.parameters(task.target)}")


if __name__ == "__main__":
    run_step(main)
