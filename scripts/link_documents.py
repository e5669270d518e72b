"""Join all documents in one graph."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.io.tables import write_parquet
from corpusmill.preprocessing.network import edge_table, link_documents
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.inputs import check_unchanged
from corpusmill.workflow.script import run_step


def main(texts: list[Path], settings: Path, network: Path, edges: Path) -> None:
    linked = link_documents(list(map(cache.read_text, texts)), stamps.LINKING.read(settings))
    check_unchanged(stamps.LINKING.files(settings))
    write_bundle(network, linked)
    write_parquet(edges, edge_table(linked.around.graph))


if __name__ == "__main__":
    run_step(main)
