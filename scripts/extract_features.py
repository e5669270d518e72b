"""Read one shard of documents, and take every raw feature from them."""

from pathlib import Path

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.corpus.shards import is_labelled, read_listing
from corpusmill.features.extraction import extract
from corpusmill.features.opened_files import opened_files
from corpusmill.files import read_json, write_json
from corpusmill.script import run_step
from corpusmill.study import stamps
from corpusmill.study.inputs import check_not_written, check_unchanged


def main(shard: str) -> None:
    entries = read_listing(paths.listing(shard))
    root = read_json(paths.SOURCE, Path)
    extraction = stamps.EXTRACTION.read()
    extracted = extract(
        entries, root, extraction, fingerprints=is_labelled(shard), store=paths.STORE
    )
    check_unchanged(stamps.EXTRACTION.files())
    check_not_written(Path(), map(Path, opened_files()))
    write_json(paths.watched(shard), opened_files(), dict[str, str])
    write_bundle(paths.extracted(shard), extracted)
    print(f"Read {len(extracted.features.ids):,} of {len(entries):,} documents.")


if __name__ == "__main__":
    run_step(main)
