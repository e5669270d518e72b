"""Read one shard of documents, and take every raw feature from them."""

from pathlib import Path

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.corpus.shards import is_labelled, read_listing
from corpusmill.features.extraction import extract
from corpusmill.files import read_json
from corpusmill.script import run_step
from corpusmill.study import stamps


def main(shard: str) -> None:
    entries = read_listing(paths.listing(shard))
    root = read_json(paths.SOURCE, Path)
    extraction = stamps.EXTRACTION.read()
    extracted = extract(
        entries, root, extraction, fingerprints=is_labelled(shard), store=paths.STORE
    )
    write_bundle(paths.extracted(shard), extracted)
    print(f"Read {len(extracted.features.ids):,} of {len(entries):,} documents.")


if __name__ == "__main__":
    run_step(main)
