"""Write the status of every file, and the unscaled features of every document."""

from pathlib import Path

from corpusmill.features.aggregation import tabulate_features, tabulate_statuses
from corpusmill.io.tables import write_by_id
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    texts: list[Path], shards: list[Path], settings: Path, documents: Path, features: Path
) -> None:
    readings = (cache.read_text(file).readings for file in texts)
    write_by_id(documents, [tabulate_statuses(readings, *stamps.TABULATION.read(settings))])
    write_by_id(features, tabulate_features(cache.read_shards(shards)))


if __name__ == "__main__":
    run_step(main)
