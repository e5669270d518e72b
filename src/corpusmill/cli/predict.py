"""Applies a saved model to new documents."""

import sys
from functools import partial
from pathlib import Path

from corpusmill.api import load_model
from corpusmill.cli.output_file import check_output, is_own, write_output
from corpusmill.io.tables import print_csv
from corpusmill.process import collect_rarely, spare_pandas
from corpusmill.terminal import printable, read_cores


def main(
    model: Path,
    sources: list[Path],
    output: Path | None,
    code: list[Path],
    sheet: Path | None,
    edges: Path | None,
    cores: str | None,
    id_column: str | None,
    text_column: str | None,
) -> None:
    collect_rarely()
    spare_pandas()
    limit = read_cores(cores)
    table = load_model(model, code=code).predict_table(
        sources,
        sheet,
        edges,
        limit,
        tell=lambda note: print(printable(note), file=sys.stderr),
        columns=(id_column, text_column),
        not_documents=[output] if output and is_own(output) else [],
        check_files=partial(check_output, output, model) if output else lambda _: None,
    )
    if output:
        write_output(output, table.sort_by("id"))
    else:
        print_csv(table.sort_by("id"), sys.stdout)
