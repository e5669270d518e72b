"""Shows where a phrase or a selector occurs."""

from pathlib import Path

from corpusmill.api import Study


def main(study: Path, phrase: str | None, selector: str | None, limit: int, test: bool) -> None:
    print(Study(study).find(phrase, selector=selector, limit=limit, test=test))
