"""List the documents that models learn from, in sorted order."""

from pathlib import Path

from corpusmill.io.bundle import write_bundle
from corpusmill.preprocessing.network import labelled_documents
from corpusmill.workflow import cache
from corpusmill.workflow.script import run_step


def main(texts: list[Path], network: Path | None, labelled: Path, fingerprints: Path) -> None:
    documents, prints = labelled_documents(
        list(map(cache.read_text, texts)), cache.read_network(network)
    )
    write_bundle(labelled, documents)
    write_bundle(fingerprints, prints)


if __name__ == "__main__":
    run_step(main)
