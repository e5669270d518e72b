"""Brings the manifest of an earlier format up to date, from one plain dictionary to the next.

An upgrade imports nothing, so that it stays right however the code around it changes.
"""

from collections.abc import Callable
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
        rest = {key: each for key, each in plain.items() if key != "kind"}
        return _component(f"{plain['kind']}.v1", **inner)(rest)

    return convert


def _each(convert: _Convert) -> _Convert:
    return lambda plain: list(map(convert, plain))


def _entries(convert: _Convert = _same) -> _Convert:
    return lambda plain: {"entries": {key: convert(each) for key, each in plain.items()}}


def _from_1(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 was a dump of the classes, with no name on any."""
    sparse = _entries()
    graph = _component("graph.v1", links=sparse)
    placement = _component("placement.v1", graph=graph)
    matrix = _component("matrix.v1", values=sparse, widths=_entries(), placement=placement)
    coding = _component("coding.v1")
    fitted = _component("fitted.v1", predictor=_by_kind(training=matrix), coding=coding)
    scaling = _component(
        "scaling.v1",
        encodings=_entries(_entries(_by_kind())),
        weights=_entries(_component("weights.v1")),
        voters=_component("voters.v1"),
    )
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
    extraction = _component(
        "extraction.v1",
        declared=_entries(_component("declared_feature.v1")),
        words=_component("word_rules.v1"),
    )
    inputs = _component(
        "inputs.v1",
        extraction=extraction,
        documents=_component("documents.v1"),
        sheets=_component("label_sheets.v1"),
        columns=_entries(),
    )
    saved = _component(
        "saved_model.v1",
        target=_component("target.v1"),
        inputs=inputs,
        vocabularies=_entries(),
        model=model,
        around=_component("neighbourhood.v1", graph=graph, lent=lent, urls=_entries()),
        unlinked=model,
    )
    rest = {key: each for key, each in old.items() if key not in ("format", "written_by")}
    return {"format": 2, "written_by": old["written_by"], "model": saved(rest)}


_UPGRADES = {1: _from_1}
FORMAT = max(_UPGRADES) + 1


def upgrade(manifest: dict[str, Any]) -> dict[str, Any]:
    while manifest["format"] != FORMAT:
        manifest = _UPGRADES[manifest["format"]](manifest)
    return manifest
