"""`extraction FOLDER SELECTOR...` prints the seconds that extraction takes on two cores.

It lists and hashes the files as start-up does. Then, for each shard, it reads and parses the pages,
runs the selectors, takes the text and its statistics, and counts word 1-2-grams.
"""

import gc
import multiprocessing
import sys
import time
from functools import partial
from pathlib import Path

from corpusmill import paths
from corpusmill.config.declared import Declared
from corpusmill.config.sections import Documents
from corpusmill.corpus.hashes import hash_files
from corpusmill.corpus.shards import Entry, batches, with_digests
from corpusmill.corpus.sources import list_source
from corpusmill.features.extraction import Extraction, extract, rehearse


def _extract(root: Path, extraction: Extraction, entries: list[Entry]) -> None:
    extract(entries, root, extraction)


def seconds(folder: str, selectors: list[str]) -> float:
    declared = {selector: Declared(count=selector) for selector in selectors}
    # The libraries are loaded as they are in the process that forks a run's jobs.
    rehearse()
    gc.freeze()
    start = time.perf_counter()
    source = list_source(Documents(path=folder), paths.SPOOL)
    hashes = hash_files(source.root, source.items, {})
    shards = batches(
        [with_digests(Entry(item.id, (item,)), hashes) for item in source.items], hashes
    )
    work = partial(_extract, source.root, Extraction(declared=declared, blocks=["words"]))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        pool.map(work, shards, chunksize=1)
    return time.perf_counter() - start


if __name__ == "__main__":
    print(seconds(sys.argv[1], sys.argv[2:]))
