"""Shows why one document got its prediction."""

from pathlib import Path

from corpusmill.api import Study


def main(study: Path, id: str, target: str | None, limit: int) -> None:
    print(Study(study).explain(id, target=target, limit=limit))
