"""List the documents that models learn from, in sorted order."""

from pathlib import Path

from corpusmill.bundle import write_bundle
from corpusmill.prepare.network import labelled_documents
from corpusmill.script import run_step
from corpusmill.study import cache


def main(texts: list[Path], network: Path | None, labelled: Path, fingerprints: Path) -> None:
    documents, prints = labelled_documents(
        list(map(cache.read_text, texts)), cache.read_network(network)
    )
    write_bundle(labelled, documents)
    write_bundle(fingerprints, prints)


if __name__ == "__main__":
    run_step(main)
