"""Parse one shard of documents, and take their text and some blocks of features."""

from pathlib import Path

from corpusmill.corpus.columns import SheetCells
from corpusmill.corpus.listing import read_listing
from corpusmill.corpus.shards import is_labelled
from corpusmill.features.extraction import Extraction, extract
from corpusmill.io.bundle import write_bundle
from corpusmill.io.files import read_json, write_json
from corpusmill.workflow import stamps
from corpusmill.workflow.extracting import note_users_files, timed_inputs
from corpusmill.workflow.script import run_step


def main(
    documents: str,
    shard: str,
    listing: Path,
    parsing: Path,
    cells: Path | None,
    settings: list[Path],
    text: Path,
    text_watched: Path,
    features: list[Path],
    watched: list[Path],
) -> None:
    extraction = Extraction(stamps.PARSING.read(parsing), list(map(stamps.BLOCK.read, settings)))
    entries, sheet = read_listing(listing), read_json(cells, SheetCells) if cells else None
    extracted = extract(
        entries,
        Path(documents),
        extraction,
        sheet,
        fingerprints=is_labelled(shard),
        languages=len(entries),
    )
    note_users_files(settings, watched)
    # A document on which a feature took too long has failed, until the features are changed.
    causes = timed_inputs(extraction) if extracted.timeouts else {}
    write_json(text_watched, causes, dict[str, str])
    for path, block in zip(features, extracted.blocks.values(), strict=True):
        write_bundle(path, block)
    write_bundle(text, extracted.text)
    names = ", ".join(["text", *extracted.blocks])
    print(f"Extracted {names} from {len(extracted.text.ids):,} of {len(entries):,} documents.")


if __name__ == "__main__":
    run_step(main)
