"""List every document's passages, with each target's prediction."""

from pathlib import Path

from corpusmill.evaluation.passages import passage_table
from corpusmill.io.bundle import read_bundle
from corpusmill.io.tables import write_parquet
from corpusmill.models.passages import PassageModel
from corpusmill.models.saved.file import read_model
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    texts: list[Path],
    shards: list[Path],
    models: list[Path],
    guessing: list[Path],
    settings: Path,
    table: Path,
) -> None:
    found = passage_table(
        zip(map(cache.read_text, texts), cache.read_shards(shards), strict=True),
        stamps.PASSAGES.read(settings),
        [read_bundle(file, PassageModel) for file in models],
        list(map(read_model, guessing)),
    )
    write_parquet(table, found)


if __name__ == "__main__":
    run_step(main)
