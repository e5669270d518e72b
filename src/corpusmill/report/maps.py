"""The map of the documents, and their clusters."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from corpusmill.analysis.clusters import Clustering
from corpusmill.analysis.excerpts import about
from corpusmill.arrays import IntArray, divide
from corpusmill.audit.results import Results, TargetResults
from corpusmill.errors import counted
from corpusmill.report.canvas import draw, scatter_by
from corpusmill.report.labels import cross_counts, levels_of, shown_levels
from corpusmill.report.parts import Figure, Paragraph, Part, Row, Table

_WEAK_SILHOUETTE = 0.25


def parts(results: Results) -> Iterator[Part]:
    if results.exploration is None:
        return
    clustering = results.clustering or results.exploration.mapped
    names = [str(number) for number in range(1, len(clustering.clusters) + 1)]
    maps = [("cluster", "cluster", names, clustering.numbers - 1)]
    for target in results.targets[:1]:
        names, levels = shown_levels(target)
        maps.insert(
            0, ("label", target.target.name, names, _of_ids(levels, target, clustering.ids))
        )
    if clustering.points.shape[1] == 2:
        yield Row([_map(clustering, *each) for each in maps])
    yield Paragraph(_introduction(clustering, is_of_all=results.clustering is not None))
    texts = results.texts_of([id for each in clustering.clusters for id in each.typical[:1]])
    yield Table(
        "clusters",
        "Each cluster's most telling terms, and the document nearest to its centre.",
        ["Cluster", "Documents", "Terms", "Typical document", "Excerpt"],
        [
            [
                *(str(number), each.size, ", ".join(each.terms), "".join(each.typical[:1])),
                "".join(about(each.terms, texts[id]) for id in each.typical[:1]),
            ]
            for number, each in enumerate(clustering.clusters, 1)
        ],
    )
    table = results.clusters
    members = (
        (clustering.ids, clustering.numbers)
        if table is None
        else (table["id"].tolist(), table["cluster"].to_numpy())
    )
    yield Row(
        [_against_labels(each, len(clustering.clusters), *members) for each in results.targets]
    )


def _of_ids(levels: IntArray, target: TargetResults, ids: list[str]) -> IntArray:
    rows = pd.Index(target.task.features.ids).get_indexer(ids)
    return np.where(rows < 0, -1, levels[rows])


def _introduction(clustering: Clustering, *, is_of_all: bool) -> str:
    count = len(clustering.clusters)
    which = (
        "all documents; clusters.parquet lists them" if is_of_all else "the documents on the map"
    )
    text = f"k-means found {counted(count, 'cluster')} among {which}."
    if (silhouette := clustering.silhouettes.get(count)) is not None:
        verdict = (
            "they overlap, as is usual for texts"
            if silhouette < _WEAK_SILHOUETTE
            else "they stand apart"
        )
        text += f" Their silhouette is {silhouette:.2f}, so {verdict}."
    return text


def _map(
    clustering: Clustering, key: str, title: str, names: list[str], levels: IntArray
) -> Figure:
    def paint(axes: Axes) -> None:
        scatter_by(axes, clustering.points, names, levels)
        axes.set(xticks=[], yticks=[], xlabel="first component", ylabel="second component")

    caption = f"Documents by {title}. Those that lie close together are alike."
    return draw(f"map-by-{key}", caption, paint, (4.6, 3.8))


def _against_labels(target: TargetResults, count: int, ids: list[str], numbers: IntArray) -> Table:
    names, levels = levels_of(target)
    counts = cross_counts(numbers - 1, _of_ids(levels, target, ids), (count, len(names)))
    return Table(
        f"{target.key}-by-cluster",
        f"Labelled documents: the cluster down, {target.target.name} across.",
        ["", *names],
        [[str(number), *row] for number, row in enumerate(counts.tolist(), 1)],
        shades=divide(counts, counts.sum(axis=1, keepdims=True)).tolist(),
    )
