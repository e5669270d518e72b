"""Merge out-of-fold, held-out and new predictions into one table."""

from pathlib import Path

from corpusmill.evaluation import gathering
from corpusmill.io.bundle import read_bundle
from corpusmill.io.tables import read_parquet, write_csv, write_parquet
from corpusmill.models.cross_fitting import CrossFitted
from corpusmill.models.saved.file import read_model
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    new: list[Path],
    features: list[Path],
    guesses: list[Path],
    evaluations: list[Path],
    saved: list[Path],
    cross_fitted: list[Path],
    settings: Path,
    columns: Path,
    parquet: Path,
    csv: Path,
    uncertainty: Path,
) -> None:
    given, tables = stamps.GATHERING.read(settings), list(map(read_parquet, guesses))
    unsure = tables[0].select(["id"]) if tables else None
    if saved:
        models, found = list(map(read_model, saved)), list(map(cache.read_evaluation, evaluations))
        labelled = cache.read_features(features)
        tables.insert(0, gathering.predict_corpus(models, found, labelled, cache.read_scored(new)))
        others = [read_bundle(file, CrossFitted) for file in cross_fitted]
        unsure = gathering.gather_uncertainty(others, given, labelled, cache.read_scored(new))
    table = gathering.gather(tables, given, stamps.ESTIMATED.read(columns))
    write_parquet(parquet, table)
    write_csv(csv, table)
    write_parquet(uncertainty, unsure)


if __name__ == "__main__":
    run_step(main)
