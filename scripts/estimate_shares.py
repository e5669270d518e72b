"""Estimate shares or means, of the corpus and of its groups, and the regressions."""

from pathlib import Path

from corpusmill.analysis.estimates.tables import (
    Share,
    estimate,
    estimate_table,
    regression_table,
    shares_of,
)
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.io.files import write_json
from corpusmill.io.tables import read_parquet, write_parquet
from corpusmill.sampling.sample import Sample
from corpusmill.sampling.weighting import Weighting
from corpusmill.workflow import stamps
from corpusmill.workflow.script import run_step


def main(
    sample: Path,
    weighting: Path,
    predictions: Path,
    columns: Path,
    settings: Path,
    shares: Path,
    table: Path,
    regression: Path | None,
    for_report: Path,
) -> None:
    corpus = read_bundle(sample, Sample)
    kind = corpus.target.type
    found = estimate(
        corpus,
        read_parquet(predictions, ["id"])["id"],
        kind.read_columns(read_parquet(predictions, kind.titles))[0],
        stamps.ESTIMATED.read(columns),
        stamps.ESTIMATION.read(settings),
    )
    basis = read_bundle(weighting, Weighting).basis
    write_json(shares, shares_of(found, corpus.target, basis), dict[str, Share])
    write_parquet(table, estimate_table(found, corpus.target))
    if regression:
        write_parquet(regression, regression_table(found, corpus.target))
    write_bundle(for_report, found)


if __name__ == "__main__":
    run_step(main)
