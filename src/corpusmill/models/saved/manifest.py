"""Turns a model into a manifest of plain JSON, and back.

Each object in a manifest is a component, `{"component": NAME, KEY: VALUE, ...}`, or a mapping,
`{"entries": {...}}`, whose keys may be the user's. An array stands as the name of its file.
"""

import dataclasses
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

import numpy as np
from pydantic import BaseModel

from corpusmill.models.saved.components import COMPONENTS

_NAMES = {kind: name for name, (kind, _) in COMPONENTS.items()}


class ManifestError(Exception):
    """Its message says what the manifest holds that this version does not know."""


def to_manifest(value: Any, keep: Callable[[Any], Any]) -> Any:
    """`keep` stores an array, and gives what stands for it."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list):
        return [to_manifest(each, keep) for each in value]
    if isinstance(value, dict):
        return {"entries": {key: to_manifest(each, keep) for key, each in value.items()}}
    if not (dataclasses.is_dataclass(value) or isinstance(value, BaseModel)):
        return to_manifest(keep(value), keep)
    name = _NAMES[type(value)]
    keys = _attributes(name).items()
    return {"component": name} | {key: to_manifest(getattr(value, own), keep) for key, own in keys}


def from_manifest(stored: Any) -> Any:
    """Plain values by the names of today's attributes, whose types are still to be checked."""
    if isinstance(stored, list):
        return list(map(from_manifest, stored))
    if not isinstance(stored, dict):
        return stored
    if "component" not in stored:
        check_keys(stored, ["entries"], "a mapping")
        return {key: from_manifest(each) for key, each in stored["entries"].items()}
    if (name := stored["component"]) not in COMPONENTS:
        raise ManifestError(f'it has an unknown component, "{name}"')
    attributes = _attributes(name)
    check_keys(stored, ["component", *attributes], name)
    values = {own: from_manifest(stored[key]) for key, own in attributes.items()}
    return values | _tag(COMPONENTS[name][0])


def check_keys(stored: Mapping[str, Any], keys: Collection[str], owner: str) -> None:
    if unknown := stored.keys() - set(keys):
        raise ManifestError(f'{owner} has an unknown key, "{min(unknown)}"')
    if missing := set(keys) - stored.keys():
        raise ManifestError(f'{owner} lacks the key "{min(missing)}"')


@cache
def _attributes(name: str) -> dict[str, str]:
    """The attribute behind each key. All must be listed, since one left out has its default."""
    kind, keys = COMPONENTS[name]
    attributes = {each.partition("=")[0]: each.rpartition("=")[2] for each in keys.split()}
    fields = getattr(kind, "model_fields", None) or vars(kind)["__dataclass_fields__"]
    listed = {own.removeprefix("-") for own in attributes.values()}
    assert {*listed, *_tag(kind)} == set(fields), f"{name} does not fit {kind}"
    return {key: own for key, own in attributes.items() if not key.startswith("-")}


def _tag(kind: type) -> dict[str, str]:
    """What tells the members of a union apart in the cache. Here the component's name does."""
    return {"kind": tag} if isinstance(tag := getattr(kind, "kind", None), str) else {}
