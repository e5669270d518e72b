"""Refit the chosen model on every labelled document."""

from corpusmill import paths
from corpusmill.evaluate.coefficients import coefficient_table
from corpusmill.models.saved import refit, write_model
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main(target: str) -> None:
    fit, task = cache.read_evaluation(target).fit, cache.read_task(target)
    model = refit(fit, task, stamps.SCALING.read(), stamps.SAVING.read())
    write_model(paths.model(target), model)
    write_parquet(paths.coefficients(target), coefficient_table(model, task.features))


if __name__ == "__main__":
    run_step(main)
