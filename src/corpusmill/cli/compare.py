"""Sets two studies' configs and scores side by side."""

from pathlib import Path

from corpusmill.api import Study


def main(first: Path, second: Path, test: bool) -> None:
    print(Study(first).compare(second, test=test))
