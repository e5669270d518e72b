"""Find the corpus's topics, and each document's share of them."""

from pathlib import Path

from corpusmill.analysis.topics import Topic, find_topics
from corpusmill.io.bundle import write_bundle
from corpusmill.io.tables import write_parquet
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    shards: list[Path], texts: list[Path], settings: Path, table: Path, description: Path
) -> None:
    shares, topics = find_topics(
        lambda: cache.read_shards(shards), stamps.TOPICS.read(settings), cache.read_languages(texts)
    )
    write_parquet(table, shares)
    write_bundle(description, topics, list[Topic])


if __name__ == "__main__":
    run_step(main)
