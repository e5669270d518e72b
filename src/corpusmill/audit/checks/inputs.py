"""Flaws in the sheets and the features."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results
from corpusmill.errors import counted, listed

_MUCH_MISSING = 0.2
_FAR_OUT = 10


def sheet_rows(results: Results) -> Iterator[Finding]:
    if unmatched := results.intake.unmatched:
        place, id = next(iter(unmatched.items()))
        yield Finding(
            "unmatched_label",
            "warning",
            None,
            f'No document was found for {counted(len(unmatched), "sheet row")}, such as "{id}" '
            f"({place}). Those labels are not used. Correct the ids, or add the documents.",
            list(unmatched.values()),
        )
    for target, coded in results.intake.coded.items():
        merges = [f'"{way}" as "{name}"' for name, ways in coded.merged.items() for way in ways]
        if merges:
            yield Finding(
                "merged_spellings",
                "note",
                target,
                f"Spellings of one class of {target} were merged: {listed(merges, 6)}. "
                "If they are meant to differ, give them different names in the sheet.",
                [],
            )


def dead_features(results: Results) -> Iterator[Finding]:
    for name, column in results.named_features("declared").items():
        if not column.dropna().astype(bool).any():
            yield Finding(
                "dead_feature",
                "warning",
                None,
                f"The feature {name} found nothing in any document. It tells the models nothing. "
                "Try it on a page with `corpusmill preview`, and correct its selector or words.",
                [],
            )
    if dead := [
        name for name, own in results.named_features("dictionaries").items() if not own.any()
    ]:
        yield Finding(
            "dead_feature",
            "warning" if len(dead) == len(results.hits) else "note",
            None,
            f"No document has a word of the dictionaries' {listed(dead, 6)}. Check the language "
            "and the spelling, and try a word with `corpusmill find`.",
            [],
        )


def edges(results: Results) -> Iterator[Finding]:
    is_table = results.config.network and results.config.network.edges != "links"
    if results.network and is_table and (counts := results.network.counts).unknown:
        yield Finding(
            "unmatched_edge",
            "warning" if counts.unknown > counts.given / 10 else "note",
            None,
            f"{counts.unknown:,} of {counted(counts.given, 'edge')} name an id that is no readable "
            f"document, such as {listed(counts.unknown_ids)}. They are not used. Correct the ids, "
            "or add the documents.",
            counts.unknown_ids,
        )


def missing_values(results: Results) -> Iterator[Finding]:
    columns = results.named_features("declared") | results.named_features("columns")
    gaps = {
        name: own.isna() for name, own in columns.items() if _MUCH_MISSING <= own.isna().mean() < 1
    }
    if gaps:
        shares = listed((f"{name} ({own.mean():.0%})" for name, own in gaps.items()), 10)
        yield Finding(
            "missing_values",
            "warning" if any(own.mean() > 0.5 for own in gaps.values()) else "note",
            None,
            f"Many documents have no value for {shares}. The models are told where, and a number "
            "gets the training median, so they may learn from the gaps themselves. If none should "
            "be missing, check the selector or the column.",
            results.features["id"][pd.DataFrame(gaps).any(axis=1)].tolist(),
        )


def far_out(values: FloatArray) -> IntArray:
    """The values that lie ten times as far from the median as 99 in 100 of the others do."""
    distances = np.abs(values - np.nanmedian(values))
    usual = np.nanquantile(distances, 0.99, method="lower")
    return np.flatnonzero((distances > _FAR_OUT * usual) & (usual > 0))


def outliers(results: Results) -> Iterator[Finding]:
    columns = results.named_features("declared") | results.named_features("columns")

    ids = results.features["id"].to_numpy() if columns else np.zeros(0)
    named = [
        (name, own.to_numpy(float), ids) for name, own in columns.items() if own.dtype.kind in "if"
    ]
    labels = [
        (each.target.name, each.truth, np.array(each.task.features.ids))
        for each in results.targets
        if not each.target.type.has_classes
    ]
    for place, (name, values, owners) in enumerate([*named, *labels]):
        if np.isfinite(values).sum() >= 20 and len(rows := far_out(values)):
            worst = rows[np.abs(values[rows]).argmax()]
            is_label = place >= len(named)
            swayed = "the model and every estimate" if is_label else "a model"
            yield Finding(
                "outlier",
                "warning" if is_label else "note",
                None,
                f"{name} is far out for {counted(len(rows), 'document')}: {values[worst]:,.10g} "
                "for "
                f"{owners[worst]}, where the median is {np.nanmedian(values):,.6g}. Nothing was "
                f"dropped, but one such value can sway {swayed}. Check that it is real.",
                owners[rows].tolist(),
            )
