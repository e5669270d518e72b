"""Take one block of features from a shard whose text has been extracted."""

from pathlib import Path

from corpusmill import paths
from corpusmill.corpus.columns import SheetCells
from corpusmill.features.block import Batch
from corpusmill.features.extraction import Extraction, extract_blocks
from corpusmill.io.bundle import write_bundle
from corpusmill.io.files import read_json
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.extracting import note_users_files, parsed_batch
from corpusmill.workflow.script import run_step


def main(
    documents: str,
    text: Path,
    settings: Path,
    needed: list[Path],
    listing: Path | None,
    parsing: Path | None,
    cells: Path | None,
    features: Path,
    watched: list[Path],
) -> None:
    own = stamps.BLOCK.read(settings)
    if listing and parsing:
        batch = parsed_batch(
            text, listing, Path(documents), Extraction(stamps.PARSING.read(parsing), [own])
        )
    else:
        shard = cache.read_text(text)
        batch = Batch(shard.ids.to_pylist(), shard.contents.all(), store=paths.STORE)
    batch.cells = read_json(cells, SheetCells) if cells else batch.cells
    batch.features = cache.read_features(needed) if needed else batch.features
    [block] = extract_blocks(batch, [own]).values()
    note_users_files([settings], watched)
    write_bundle(features, block)
    print(f"Extracted {own.name} from {len(block.ids):,} documents.")


if __name__ == "__main__":
    run_step(main)
