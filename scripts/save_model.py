"""Refit the chosen model on every labelled document."""

from corpusmill import paths
from corpusmill.evaluate.coefficients import coefficient_table
from corpusmill.models.refitting import Refitter
from corpusmill.models.saved.file import write_model
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main(target: str) -> None:
    evaluation, task = cache.read_evaluation(target), cache.read_task(target)
    refitter, network = Refitter(task, stamps.SCALING.read()), cache.read_network()
    model = refitter.save(
        evaluation.metrics.chosen,
        evaluation.fit,
        stamps.SAVING.read(),
        network.around if network else None,
        evaluation.text_alone,
    )
    write_model(paths.model(target), model)
    write_parquet(paths.coefficients(target), coefficient_table(model, task.features))


if __name__ == "__main__":
    run_step(main)
