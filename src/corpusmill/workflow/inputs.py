"""The files and folders that a study's config names."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.corpus.rounds import list_rounds
from corpusmill.errors import UserError
from corpusmill.features.registry import BLOCKS
from corpusmill.io.files import file_digest, recall_json
from corpusmill.io.overlap import check_apart
from corpusmill.io.skipping import reason_to_skip
from corpusmill.study_config.model import Config


def documents_path(config: Config) -> Path:
    return Path(config.documents.path).expanduser()


def edge_path(config: Config) -> Path | None:
    edges = config.network.edges if config.network else "links"
    return None if edges == "links" else Path(edges).expanduser()


def sheet_paths(config: Config, study: Path = Path()) -> list[Path]:
    """Those that the config lists, then the rounds. A relative path starts from the study."""
    listed = [Path(path).expanduser() for path in config.labels.path]
    rounds = [paths.ROUNDS / path.name for path in list_rounds(study / paths.ROUNDS)]
    real = {(study / path).resolve() for path in rounds}
    own = [path for path in listed if (study / path).resolve() not in real]
    return own + rounds if config.targets else listed


def named_paths(config: Config, study: Path = Path()) -> list[Path]:
    """All but the documents. One that does not exist may be the name of a language or a model."""
    of_blocks = (path for block in BLOCKS.values() for path in block.paths(config.features))
    return [*sheet_paths(config, study), *of_blocks, *filter(None, [edge_path(config)])]


def check_inputs(study: Path, documents: Path, others: Iterable[Path]) -> None:
    """Refuse a study whose runs would write over what they read."""
    check_not_written(study, [documents, *others])
    results = study / paths.RESULTS
    if results.exists() and documents.exists() and results.samefile(documents):
        raise UserError(
            f"{documents} holds the documents, but corpusmill would write its results there.\n"
            "Give the documents' folder another name, and give its new path."
        )


def check_not_written(study: Path, inputs: Iterable[Path]) -> None:
    fix = "Move it out of results/, and give its new path."
    check_apart([study / path for path in paths.WRITTEN], inputs, fix)


def check_unchanged(digests: Mapping[Path, str]) -> None:
    """Stop if files that were just read no longer have the digests that start-up noted."""
    for path, digest in digests.items():
        if file_digest(path) != digest:
            raise UserError(f"{path} changed during the run.\nRun the same command again.")


def check_named_output(study: Path, config: Config, output: Path, fix: str) -> None:
    """Refuse a file that the user names for output, if the study reads it or a run writes it."""
    documents, real = (study / documents_path(config)).resolve(), output.resolve()
    noted = recall_json(study / paths.published(paths.PROVENANCE), dict[str, dict[str, Any]]) or {}
    named = [paths.CONFIG, *named_paths(config, study), *noted.get("inputs", ())]
    inputs = [documents, *(study / path for path in named)]
    is_document = documents in real.parents and not reason_to_skip(real.name)
    if is_document and not real.is_relative_to((study / paths.RESULTS).resolve()):
        inputs.append(output)
    check_apart([output], inputs, fix)
    manifest = recall_json(study / paths.MANIFEST, dict[str, Any]) or {}
    own = [paths.MANIFEST, *map(paths.published, paths.OF_STUDY)]
    own += [paths.RESULTS / name for name in manifest.get("files", ())]
    if real in ((study / path).resolve() for path in own):
        raise UserError(f"{output} is one of the results of a study.\n{fix}")
