"""What the steps that extract features do about the user's code, its files and its time."""

from collections.abc import Sequence
from pathlib import Path

from corpusmill.corpus.listing import read_listing
from corpusmill.errors import UserError
from corpusmill.features.block import Batch
from corpusmill.features.extraction import Extraction, parse_again
from corpusmill.features.opened_files import opened_files
from corpusmill.io.files import file_digest, write_json
from corpusmill.workflow import stamps
from corpusmill.workflow.cache import read_text
from corpusmill.workflow.inputs import check_not_written, check_unchanged


def note_users_files(settings: Sequence[Path], watched: Sequence[Path]) -> None:
    """Check the files that the user's code has read, and note them beside its blocks."""
    for stamp in settings:
        check_unchanged(stamps.BLOCK.files(stamp))
    check_not_written(Path(), map(Path, opened_files()))
    for path in watched:
        write_json(path, opened_files(), dict[str, str])


def timed_inputs(extraction: Extraction) -> dict[str, str]:
    """The digests of all that decides whether a document takes too long."""
    timed = (
        stamps.BLOCK.path(each.name) for each in extraction.blocks if each.block.runs_user_code
    )
    return opened_files() | {str(path): file_digest(path) for path in timed}


def parsed_batch(text: Path, listing: Path, documents: Path, extraction: Extraction) -> Batch:
    """Parse a shard's readable documents again, for a block that needs their trees."""
    shard = read_text(text)
    readable = dict(zip(shard.ids.to_pylist(), shard.contents.all(), strict=True))
    entries = [entry for entry in read_listing(listing) if entry.id in readable]
    if isinstance(outcome := parse_again(entries, documents, extraction, readable), Batch):
        return outcome
    # The steps that are not redone count on this document. Without the text, all are next time.
    text.resolve().unlink()
    id, fault = outcome
    raise UserError(
        f"The document {id} can no longer be read: {fault.detail}.\n"
        "Mend that, or run the same command again to go on without the document."
    )
