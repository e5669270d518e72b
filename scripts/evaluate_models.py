"""Choose a target's model by cross-validation, and only then score the test rows."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.evaluate.scores import evaluate, held_out_table
from corpusmill.files import write_json
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main(target: str) -> None:
    task, split = cache.read_task(target), cache.read_split()
    fits = {model: cache.read_fits(target, model) for model in stamps.EVALUATION.read(target)}
    evaluation = evaluate(fits, task, split)
    write_bundle(paths.evaluation(target), evaluation)
    write_json(paths.metrics(target), evaluation.metrics)
    write_parquet(paths.held_out(target), held_out_table(fits, task))


if __name__ == "__main__":
    run_step(main)
