"""Write the status of every file, and the unscaled features of every document."""

from pathlib import Path

from corpusmill.features.aggregation import tabulate
from corpusmill.io.tables import write_parquet
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    texts: list[Path], shards: list[Path], settings: Path, documents: Path, features: Path
) -> None:
    readings = [cache.read_text(file).readings for file in texts]
    statuses, table = tabulate(
        readings, list(cache.read_shards(shards)), *stamps.TABULATION.read(settings)
    )
    write_parquet(documents, statuses)
    write_parquet(features, table)


if __name__ == "__main__":
    run_step(main)
