"""Reads a study's config, and words its mistakes."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from corpusmill import paths
from corpusmill.config.yaml_files import Key, Origin, read_yaml
from corpusmill.errors import suggest
from corpusmill.study_config.model import Config


def read_config(
    files: Sequence[Path], overrides: Mapping[str, Any] | None = None
) -> tuple[Config, Origin]:
    """Read and check a config. Later files, and then `overrides`, are merged over earlier ones."""
    origin = Origin(files)
    given: Any = {}
    for file in files:
        given = _merged(given, read_yaml(file, origin.lines) or {})
    given = _merged(given, _as_plain(overrides)) if overrides else given
    try:
        return Config.model_validate(given), origin
    except ValidationError as error:
        # A value that fits no form of a key fails once per form. Our own message says most.
        detail = min(error.errors(), key=lambda found: found["type"] != "mistake")
        raise origin.mistake(_written_key(detail, given), explain(detail)) from None


def over_study_config(files: Sequence[Path]) -> list[Path]:
    """The files to read: these, after the study's own config unless they name the documents."""
    is_whole = any(names_documents(read_yaml(file, {})) for file in files)
    return list(files) if is_whole else [paths.CONFIG, *files]


def names_documents(given: Any) -> bool:
    documents = given.get("documents") if isinstance(given, Mapping) else None
    return bool(documents.get("path") if isinstance(documents, Mapping) else documents)


def _as_plain(given: Any) -> Any:
    """Snakemake's config may hold what a file of ours cannot: paths, and keys that are numbers."""
    if isinstance(given, Mapping):
        return {str(key): _as_plain(value) for key, value in given.items()}
    if isinstance(given, list | tuple):
        return list(map(_as_plain, given))
    return str(given) if isinstance(given, Path) else given


def _merged(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _merged(base.get(key), value) for key, value in over.items()}


def _written_key(detail: ErrorDetails, given: Any) -> Key:
    """An error's location without the names that pydantic adds for the forms of a key."""
    if detail["type"] == "missing":
        return detail["loc"]
    key: list[str | int] = []
    for part in detail["loc"]:
        if isinstance(given, dict) and part in given:
            key.append(part)
            given = given[part]
        elif isinstance(given, list) and isinstance(part, str) and key == ["models"]:
            key.append(part)
    return tuple(key)


def explain(detail: ErrorDetails) -> str:
    """The rest of a sentence that starts with the key's name, and then the fix."""
    kind, value = detail["type"], detail["input"]
    if kind == "mistake":
        return detail["msg"]
    if kind == "missing":
        section = detail["loc"][0]
        example = "edges: links" if section == "network" else "path: pages"
        return f"is missing.\nAdd it, as in {section}: {{{example}}}."
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", detail["ctx"]["expected"])
        return f'cannot be "{value}".\n{suggest(str(value), choices)}'
    if kind in ("model_type", "dict_type"):
        name = detail["loc"][-1] if detail["loc"] else None
        example = {
            "documents": f"{{path: {value}}}",
            "labels": f"{{path: {value}}}",
            "network": f"{{edges: {value}}}",
            "selection": f"{{method: {value}}}",
            "reduction": f"{{method: {value}}}",
            "sample": f"{{method: {value}}}",
            "estimate": f"{{by: [{value}]}}",
            "clustering": f"{{k: {value}}}",
            "targets": "{label: {kind: class}}",
        }.get(str(name), "{key: value}")
        return f'is "{value}", but it takes keys with values.\nWrite it as in {example}.'
    wanted = re.sub(
        r"^\w+ should|, unable to parse.*| after validation.*|valid ", "", detail["msg"]
    )
    return f'is "{value}", but it should{wanted}.\nCorrect the value.'
