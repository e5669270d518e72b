"""Draws the next round of documents to label."""

from pathlib import Path

from corpusmill.api import Study
from corpusmill.terminal import printable
from corpusmill.workflow.labelling import Method


def main(study: Path, size: int, method: Method, by: str | None) -> None:
    print(printable(str(Study(study).label(size, method=method, by=by))))
