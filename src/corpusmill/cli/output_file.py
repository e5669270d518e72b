"""The file that `predict --output` names. Whatever else stands there is never destroyed."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

import pyarrow as pa

from corpusmill import paths
from corpusmill.errors import UserError
from corpusmill.io.files import file_digest, free_name, replacing
from corpusmill.io.overlap import check_apart
from corpusmill.io.tables import write_csv, write_parquet
from corpusmill.study_config.model import Config
from corpusmill.study_config.reading import read_config
from corpusmill.workflow.inputs import check_named_output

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
    configs = (folder / paths.CONFIG for folder in output.resolve().parents)
    check_apart([output], chain([model], inputs, configs), fix)
    if output.exists() and not output.is_file():
        raise UserError(f"--output is {output}, which is not a file.\n{fix}")
    for study in {Path.cwd(), *output.resolve().parents, *model.resolve().parents}:
        if not is_own(output) and (config := _config_of(study)):
            check_named_output(study, config, output, fix)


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


def _config_of(study: Path) -> Config | None:
    with suppress(UserError):  # predicting needs no study, so a broken one is no matter
        return read_config([study / paths.CONFIG])[0]
    return None
