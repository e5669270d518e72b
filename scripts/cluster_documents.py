"""Group all documents by their features, without their labels."""

from pathlib import Path

from corpusmill.analysis.clusters import cluster_documents
from corpusmill.io.bundle import write_bundle
from corpusmill.io.tables import write_parquet
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    shards: list[Path], texts: list[Path], settings: Path, table: Path, description: Path
) -> None:
    clusters, clustering = cluster_documents(
        lambda: cache.read_shards(shards),
        stamps.CLUSTERING.read(settings),
        cache.read_languages(texts),
    )
    write_parquet(table, clusters)
    write_bundle(description, clustering)


if __name__ == "__main__":
    run_step(main)
