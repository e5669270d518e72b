"""Draws the next round of documents to label."""

from pathlib import Path

from corpusmill.api import Study
from corpusmill.terminal import printable
from corpusmill.workflow.labelling import Method


def main(
    study: Path, size: int, method: Method, by: str | None, coders: str, overlap: int | None
) -> None:
    drawn = Study(study).label(size, method=method, by=by, coders=coders, overlap=overlap)
    print(printable(str(drawn)))
