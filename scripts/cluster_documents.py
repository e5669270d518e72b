"""Group all documents by their features, without their labels."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.models.clusters import cluster_documents
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main() -> None:
    settings = stamps.CLUSTERING.read()
    table, clustering = cluster_documents(
        lambda: (cache.read_shard(shard).features for shard in settings.shards), settings
    )
    write_parquet(paths.CLUSTERS, table)
    write_bundle(paths.CLUSTERING, clustering)


if __name__ == "__main__":
    run_step(main)
