"""The files and folders that a study's config names."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from corpusmill import paths
from corpusmill.config.sections import Config
from corpusmill.errors import UserError
from corpusmill.files import file_digest
from corpusmill.overlap import check_apart


def documents_path(config: Config) -> Path:
    return Path(config.documents.path).expanduser()


def edge_path(config: Config) -> Path | None:
    edges = config.network.edges if config.network else "links"
    return None if edges == "links" else Path(edges).expanduser()


def sheet_paths(config: Config) -> list[Path]:
    return [Path(path).expanduser() for path in (config.labels.path if config.labels else ())]


def code_paths(config: Config) -> list[Path]:
    features = config.features.declared.values()
    return sorted({Path(feature.code[0]) for feature in features if feature.python})


def named_paths(config: Config) -> list[Path]:
    """All but the documents. One that does not exist may be the name of a language or a model."""
    features = config.features
    names = (features.words.stop_words, features.linguistic.model, features.embeddings.model)
    return [
        *sheet_paths(config),
        *code_paths(config),
        *filter(None, [edge_path(config)]),
        *(Path(name).expanduser() for name in names if name and isinstance(name, str)),
    ]


def check_inputs(study: Path, documents: Path, others: Iterable[Path]) -> None:
    """Refuse a study whose runs would write over what they read."""
    fix = "Move it out of results/, and give its new path."
    check_apart([study / path for path in paths.WRITTEN], [documents, *others], fix)
    results = study / paths.RESULTS
    if results.exists() and documents.exists() and results.samefile(documents):
        raise UserError(
            f"{documents} holds the documents, but corpusmill writes its results there.\n"
            "Give the documents' folder another name, and give its new path."
        )


def check_unchanged(digests: Mapping[Path, str]) -> None:
    """After reading files: what was made of them must not pass for that of other content."""
    for path, digest in digests.items():
        if file_digest(path) != digest:
            raise UserError(f"{path} changed during the run.\nRun the same command again.")
