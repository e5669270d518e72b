"""Join the labelled shards, with rows and terms in sorted order."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.features.aggregation import aggregate
from corpusmill.script import run_step
from corpusmill.study import cache, stamps


def main() -> None:
    settings = stamps.AGGREGATION.read()
    shards = [cache.read_shard(shard) for shard in settings.shards]
    write_bundle(paths.AGGREGATE, aggregate(shards, settings.min_documents))


if __name__ == "__main__":
    run_step(main)
