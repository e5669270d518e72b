"""Runs the workflow on a study."""

import re
from pathlib import Path

from corpusmill.api import Study
from corpusmill.terminal import read_cores

# Options under which no results are made, so that there is no summary to give.
_ONLY_ASKS = re.compile(
    r"-n|--(dry-?run|dag|rulegraph|filegraph|summary|list.*|lint|until|help)|-U"
)


def main(study: Path, cores: str | None, snakemake_options: list[str]) -> None:
    run = Study(study).run(read_cores(cores), snakemake_options=snakemake_options)
    only_asks = any(map(_ONLY_ASKS.fullmatch, snakemake_options))
    print(run.notices if only_asks else f"{run}\n", end="")
