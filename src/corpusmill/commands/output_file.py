"""The file that `predict --output` names. Whatever else stands there is never destroyed."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import pyarrow as pa

from corpusmill import paths
from corpusmill.config.reading import read_config
from corpusmill.corpus.skipping import reason_to_skip
from corpusmill.errors import UserError
from corpusmill.files import file_digest, free_name, replacing
from corpusmill.overlap import check_apart
from corpusmill.study.inputs import documents_path, named_paths
from corpusmill.tables import write_csv, write_parquet

# The file carries its own digest in this extended attribute, where the system has such.
_MARK = "user.corpusmill.sha256"


def is_own(output: Path) -> bool:
    """Whether an earlier `predict` wrote it, and it is unchanged."""
    with suppress(OSError, AttributeError):
        return not output.is_symlink() and os.getxattr(output, _MARK).decode() == file_digest(
            output
        )
    return False


def check_output(output: Path, model: Path, inputs: Iterable[Path]) -> None:
    """Besides the command's own inputs, those of any study around here count."""
    fix = "Give --output another file."
    check_apart([output], [model, *inputs], fix)
    if output.exists() and not output.is_file():
        raise UserError(f"--output is {output}, which is not a file.\n{fix}")
    if output.exists():
        check_apart([output], _read_by_studies(output.resolve(), model.resolve()), fix)


def write_output(output: Path, table: pa.Table) -> None:
    with replacing(output) as partial:
        (write_parquet if output.suffix.lower() == ".parquet" else write_csv)(partial, table)
        digest = file_digest(partial)
        with suppress(OSError, AttributeError):
            os.setxattr(partial, _MARK, digest.encode())
        has_content = output.exists() and output.stat().st_size
        if has_content and file_digest(output) != digest and not is_own(output):
            aside = free_name(output.with_stem(f"{output.stem}.kept-{n}") for n in count(1))
            output.rename(aside)
            print(f"{output} held something else, which is now in {aside}.", file=sys.stderr)


def _read_by_studies(output: Path, model: Path) -> Iterator[Path]:
    for study in {Path.cwd(), *output.parents, *model.parents}:
        if (study / paths.CONFIG).is_file():
            yield study / paths.CONFIG
            with suppress(UserError):  # predicting needs no config, so a broken one is no matter
                config = read_config([study / paths.CONFIG])[0]
                documents = (study / documents_path(config)).resolve()
                yield from (documents, *(study / path for path in named_paths(config)))
                is_result = output.is_relative_to((study / paths.RESULTS).resolve())
                is_document = not (reason_to_skip(output.name) or is_result or is_own(output))
                if documents in output.parents and is_document:
                    yield output
