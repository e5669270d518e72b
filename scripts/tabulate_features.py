"""Write the status of every file, and the unscaled features of every document."""

from corpusmill import paths
from corpusmill.features.aggregation import tabulate
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main() -> None:
    settings = stamps.TABULATION.read()
    shards = (cache.read_shard(shard, terms=False) for shard in settings.shards)
    documents, features = tabulate(shards, settings.skipped)
    write_parquet(paths.DOCUMENTS, documents)
    write_parquet(paths.FEATURES, features)


if __name__ == "__main__":
    run_step(main)
