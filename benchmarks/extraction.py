"""`extraction FOLDER SELECTOR...` prints the seconds that extraction takes on two cores.

For each shard, it reads the pages and checks their hashes, parses them, runs the selectors, takes
the text and its statistics, and counts word 1-2-grams. A second number gives the seconds that
start-up takes before that, to list and hash the files.
"""

import gc
import multiprocessing
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from corpusmill import paths
from corpusmill.config.declared import Declared
from corpusmill.config.sections import Documents
from corpusmill.corpus.digests import with_digests
from corpusmill.corpus.listing import Entries
from corpusmill.corpus.shards import batches
from corpusmill.corpus.sources import list_source
from corpusmill.features.block import NoSettings
from corpusmill.features.blocks.declared import DeclaredFeatures
from corpusmill.features.blocks.words import WordRules
from corpusmill.features.extraction import BlockSettings, Extraction, extract, rehearse
from corpusmill.features.registry import BLOCKS


def _extract(root: Path, extraction: Extraction, entries: Entries) -> None:
    extract(entries, root, extraction)


def seconds(folder: str, selectors: list[str]) -> tuple[float, float]:
    declared = {selector: Declared(count=selector) for selector in selectors}
    settings = {
        "declared": DeclaredFeatures(features=declared),
        "statistics": NoSettings(),
        "words": WordRules(),
    }
    blocks = [BlockSettings.of(BLOCKS[name], each) for name, each in settings.items()]
    # The libraries are loaded as they are in the process that forks a run's jobs.
    rehearse()
    gc.freeze()
    start = time.perf_counter()
    source = list_source(Documents(path=folder), paths.SPOOL)
    with tempfile.TemporaryDirectory() as scratch:
        entries = with_digests(Entries.each_of(source.items), source.root, Path(scratch, "notes"))
    shards = [entries.take(rows).with_columns() for rows in batches(entries, source.root)]
    listed = time.perf_counter()
    work = partial(_extract, source.root, Extraction(blocks=blocks))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        pool.map(work, shards, chunksize=1)
    return time.perf_counter() - listed, listed - start


if __name__ == "__main__":
    print(*seconds(sys.argv[1], sys.argv[2:]))
