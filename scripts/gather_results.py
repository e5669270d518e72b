"""Merge out-of-fold, held-out and new predictions into one table."""

from pathlib import Path

from corpusmill.evaluation import gathering
from corpusmill.io.bundle import read_bundle
from corpusmill.io.tables import write_csv, write_parquet
from corpusmill.models.cross_fitting import CrossFitted
from corpusmill.models.saved.file import read_model
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    new: list[Path],
    features: list[Path],
    evaluations: list[Path],
    saved: list[Path],
    cross_fitted: list[Path],
    settings: Path,
    columns: Path,
    parquet: Path,
    csv: Path,
    uncertainty: Path,
) -> None:
    models, found = list(map(read_model, saved)), list(map(cache.read_evaluation, evaluations))
    labelled, given = cache.read_features(features), stamps.GATHERING.read(settings)
    scored = [read_bundle(file, gathering.Scored) for file in new]
    parts = [gathering.predict_labelled(models, found, labelled)]
    parts += [gathering.read_scored(models, each) for each in scored]
    table = gathering.gather(parts, given, stamps.ESTIMATED.read(columns))
    write_parquet(parquet, table)
    write_csv(csv, table)
    others = [read_bundle(file, CrossFitted) for file in cross_fitted]
    write_parquet(uncertainty, gathering.gather_uncertainty(others, given, labelled, scored))


if __name__ == "__main__":
    run_step(main)
