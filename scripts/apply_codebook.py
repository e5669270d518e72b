"""Predict a target that has no labels, from its codebook."""

from pathlib import Path

from corpusmill.analysis.estimates.tables import Share
from corpusmill.analysis.unlabelled import apply_codebook
from corpusmill.io.bundle import write_bundle
from corpusmill.io.files import write_json
from corpusmill.io.tables import write_parquet
from corpusmill.models.saved.file import write_model
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    codebook: Path,
    shards: list[Path],
    texts: list[Path],
    settings: Path,
    saved: Path,
    predictions: Path,
    metrics: Path,
    shares: Path,
    for_report: Path,
) -> None:
    model, table, guessed = apply_codebook(
        stamps.CODEBOOK.read(codebook),
        lambda: cache.read_shards(shards),
        cache.read_inputs(settings, texts),
    )
    write_model(saved, model)
    write_parquet(predictions, table)
    write_json(metrics, guessed.metrics)
    write_json(shares, guessed.shares, dict[str, Share])
    write_bundle(for_report, guessed)


if __name__ == "__main__":
    run_step(main)
