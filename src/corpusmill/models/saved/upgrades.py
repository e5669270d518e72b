"""Brings the manifest of an earlier format up to date, from one plain dictionary to the next.

An upgrade imports nothing of corpusmill, so that it stays right however the code around it changes.
"""

import copy
from collections.abc import Callable
from functools import partial
from typing import Any

_Convert = Callable[[Any], Any]


def _same(value: Any) -> Any:
    return value


def _component(name: str, **inner: _Convert) -> _Convert:
    def convert(plain: Any) -> Any:
        if plain is None:
            return None
        return {key: inner.get(key, _same)(each) for key, each in plain.items()} | {
            "component": name
        }

    return convert


def _by_kind(**inner: _Convert) -> _Convert:
    def convert(plain: Any) -> Any:
        return _component(f"{plain['kind']}.v1", **inner)(_without(plain, "kind"))

    return convert


def _each(convert: _Convert) -> _Convert:
    return lambda plain: list(map(convert, plain))


def _entries(convert: _Convert = _same) -> _Convert:
    return lambda plain: {"entries": {key: convert(each) for key, each in plain.items()}}


def _without(plain: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: each for key, each in plain.items() if key not in keys}


def _adding(convert: _Convert, *mappings: str) -> _Convert:
    return lambda plain: convert(plain) | {name: {"entries": {}} for name in mappings}


def _nested(plain: Any) -> Any:
    return _entries(_nested)(plain) if isinstance(plain, dict) else plain


def _scaling_from_1(plain: dict[str, Any], vocabularies: dict[str, Any]) -> Any:
    """It had three fields for its transforms, and embeddings posed as counts of terms."""
    table = _component("encodings.v1", features=_entries(_by_kind()))
    transforms = {part: table({"features": each}) for part, each in plain["encodings"].items()}
    if plain["voters"]:
        transforms["votes"] = _component("voters.v1")(plain["voters"])
    for part, each in plain["weights"].items():
        transforms[part] = (
            {"component": "dimensions.v1", "used": vocabularies[part]}
            if part == "embeddings"
            else _component("weights.v1")(each)
        )
    rest = _without(plain, "encodings", "weights", "voters")
    return _component("scaling.v1")(rest | {"transforms": {"entries": transforms}})


def _extraction_from_1(plain: dict[str, Any], vocabularies: dict[str, Any]) -> Any:
    """It held every block's settings side by side, and did not list those of the sheet."""
    rest = dict(plain)
    words = rest.pop("words")
    settings = {
        "declared": {"features": rest.pop("declared")},
        "columns": {},
        "statistics": {},
        "words": words,
        "characters": {"ngrams": rest.pop("character_ngrams")},
        "zones": words,
        "markup": {},
        "url": {},
        "linguistic": {"model": rest.pop("spacy_model")},
        "embeddings": {
            "model": rest.pop("embedding_model"),
            "digest": rest.pop("embedding_digest"),
        },
    }
    used = {
        "declared",
        "columns",
        "statistics",
        *rest.pop("blocks"),
        *vocabularies.keys() & {"url"},
    }
    blocks = [
        {"component": "block.v1", "name": name, "version": 1, "values": _nested(values)}
        for name, values in settings.items()
        if name in used
    ]
    return {
        "component": "extraction.v1",
        "parsing": _component("parsing.v1")(rest),
        "blocks": blocks,
    }


def _from_1(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 was a dump of the classes, with no name on any."""
    sparse = _entries()
    graph = _component("graph.v1", links=sparse)
    placement = _component("placement.v1", graph=graph)
    matrix = _adding(
        _component("matrix.v1", values=sparse, widths=_entries(), placement=placement), "texts"
    )
    coding = _component("coding.v1")
    fitted = _component("fitted.v1", predictor=_by_kind(training=matrix), coding=coding)
    scaling = partial(_scaling_from_1, vocabularies=old["vocabularies"])
    preparation = _component(
        "preparation.v1",
        scaling=scaling,
        kept=_entries(),
        balance=_component("balance.v1"),
        reduction=_component("reduction.v1"),
    )
    blend = _component("blend.v1")
    model = _component(
        "model.v1",
        members=_each(_component("member.v1", preparation=preparation, fitted=fitted)),
        combiner=_component(
            "combiner.v1", coding=coding, blend=blend, trees=_each(fitted), scaling=scaling
        ),
        reader=_component("output_model.v1", decision=_by_kind(), calibration=_by_kind()),
    )
    lent = _component(
        "feature_set.v1",
        values=_entries(_entries()),
        terms=_entries(_component("term_counts.v1", counts=sparse)),
        placement=placement,
    )
    inputs = _component(
        "inputs.v1",
        extraction=lambda plain: _extraction_from_1(plain, old["vocabularies"]),
        documents=_component("documents.v1"),
        sheets=_component("label_sheets.v1"),
        columns=_entries(),
    )
    saved = _component(
        "saved_model.v1",
        target=_component("target.v1"),
        inputs=inputs,
        vocabularies=lambda plain: {"entries": _without(plain, "embeddings")},
        model=model,
        around=_component(
            "neighbourhood.v1", graph=graph, lent=_adding(lent, "vectors", "texts"), urls=_entries()
        ),
        unlinked=model,
    )
    rest = _without(old, "format", "written_by")
    return {"format": 2, "written_by": old["written_by"], "model": saved(rest)}


def _from_2(old: dict[str, Any]) -> dict[str, Any]:
    """Its embeddings were the mean over all of a text, from an ONNX file, in chunks of 256."""
    implied = {
        "revision": None,
        "network": "onnx",
        "pooling": "mean",
        "prefix": "",
        "length": 256,
        "max_tokens": None,
    }
    new = copy.deepcopy(old)
    for block in new["model"]["inputs"]["extraction"]["blocks"]:
        if (block["name"], block["version"]) == ("embeddings", 1):
            block["version"] = 2
            block["values"]["entries"] |= implied
    return new | {"format": 3}


def _from_3(old: dict[str, Any]) -> dict[str, Any]:
    """It took all of a document's text, in one piece, and did not know its study's languages."""
    new = copy.deepcopy(old)
    inputs = new["model"]["inputs"]
    documents, extraction = inputs["documents"], inputs["extraction"]
    inputs |= {"component": "inputs.v2", "languages": []}
    documents |= {"component": "documents.v2", "encoding": None, "name_pattern": None}
    inputs["sheets"] |= {"component": "label_sheets.v2", "encoding": None}
    extraction["parsing"] |= {
        "component": "parsing.v2",
        "is_main_only": False,
        "drop_patterns": [],
        "encoding": None,
        "text_field": documents["text_column"],
    }
    for block in extraction["blocks"]:
        block |= {"component": "block.v2", "passages": None}
    return new | {"format": 4}


_UPGRADES = {1: _from_1, 2: _from_2, 3: _from_3}
FORMAT = max(_UPGRADES) + 1


def upgrade(manifest: dict[str, Any]) -> dict[str, Any]:
    while manifest["format"] != FORMAT:
        manifest = _UPGRADES[manifest["format"]](manifest)
    return manifest
