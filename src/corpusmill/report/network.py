"""The network, and what its links add to the text."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from matplotlib.axes import Axes

from corpusmill.arrays import IntArray, divide
from corpusmill.audit.results import Results, TargetResults
from corpusmill.features.graph import Graph
from corpusmill.models.planning import BOTH, LINKS_ALONE, TEXT_ALONE
from corpusmill.preprocessing.network import Network
from corpusmill.report.canvas import BLUE, draw
from corpusmill.report.labels import cross_counts, levels_of
from corpusmill.report.parts import Cell, Figure, Heading, Paragraph, Part, Row, Table
from corpusmill.report.phrasing import span
from corpusmill.targets.metrics import NAMES

_ROLES = {TEXT_ALONE: "Text alone", LINKS_ALONE: "Links alone", BOTH: "Both"}


def parts(results: Results) -> Iterator[Part]:
    if results.network is None:
        return
    graph = results.network.around.graph
    degrees = np.diff(graph.undirected.indptr)
    if results.network.sampled is not None:
        yield Paragraph(
            f"The sample took {len(results.network.sampled):,} documents, with the links among "
            "them. The others count as unlabelled and isolated."
        )
    yield Row([_size(results.network, degrees), _degrees(degrees)])
    for each in results.targets:
        yield Heading(each.target.name)
        yield from _homophily(each, graph)
        yield _side_by_side(each)


def _size(network: Network, degrees: IntArray) -> Table:
    graph, counts = network.around.graph, network.counts
    components = np.bincount(graph.components("direct"))
    rows: list[list[Cell]] = [
        ["Documents", len(graph)],
        ["Links used", int(graph.links.nnz)],
        ["Links given", counts.given],
        ["To or from no known document", counts.unknown],
        ["From a document to itself", counts.self_links],
        ["Repeats, whose weights were added", counts.repeats],
        ["Isolated documents", int((degrees == 0).sum())],
        ["Components of two or more", int((components > 1).sum())],
        ["Documents in the largest", int(components.max())],
        ["Mean number of neighbours", float(degrees.mean())],
        ["Highest number of neighbours", int(degrees.max())],
    ]
    return Table("network", "The size of the network.", ["", "Count"], rows)


def _degrees(degrees: IntArray) -> Figure:
    counts = np.bincount(np.frexp(degrees)[1])
    names = ["0", "1", *(f"{2**power:,}+" for power in range(1, len(counts) - 1))][: len(counts)]

    def paint(axes: Axes) -> None:
        axes.bar(range(len(counts)), counts, color=BLUE)
        axes.set_xticks(range(len(counts)), names, rotation=45 * (len(counts) > 9))
        axes.set(xlabel="neighbours", ylabel="documents")

    return draw("degrees", "How many neighbours the documents have.", paint)


def _homophily(results: TargetResults, graph: Graph) -> Iterator[Part]:
    names, levels = levels_of(results)
    of_nodes = np.full(len(graph), -1)
    of_nodes[graph.nodes_of(pa.array(results.task.features.ids))] = levels
    links = graph.links.tocoo()
    counts = cross_counts(of_nodes[links.row], of_nodes[links.col], (len(names), len(names)))
    if not counts.any():
        yield Paragraph("No link joins two labelled documents.")
        return
    by_chance = counts.sum(axis=0) @ counts.sum(axis=1) / float(counts.sum()) ** 2
    yield Paragraph(
        f"Of the {counts.sum():,} links between labelled documents, "
        f"{counts.trace() / counts.sum():.0%} "
        f"join two that share a label{'' if results.target.classes else ' quarter'}. By chance, "
        f"{by_chance:.0%} would."
    )
    yield Table(
        f"{results.key}-links",
        "Links from the label down to the label across.",
        ["", *names],
        [[name, *row] for name, row in zip(names, counts.tolist(), strict=True)],
        shades=divide(counts, counts.sum(axis=1, keepdims=True)).tolist(),
    )


def _side_by_side(results: TargetResults) -> Table:
    metrics = results.evaluation.metrics
    metric = metrics.metric
    rows: list[list[Cell]] = []
    models = {_ROLES[name]: scores for name, scores in results.evaluation.comparisons.items()}
    for title, scores in (
        models | {f"Chosen model: {metrics.chosen}": metrics.models[metrics.chosen]}
    ).items():
        tested: list[Cell] = (
            [scores.test[metric], span((scores.interval or {}).get(metric))] if scores.test else []
        )
        rows.append([title, scores.cv[metric], *tested, scores.parameters.get("relation")])
    tested_titles = [f"Test {NAMES[metric]}", "95% interval"] if metrics.n_test else []
    return Table(
        f"{results.key}-text-and-links",
        "On the same folds. Links alone is wvRN; text alone and both are one linear model.",
        ["Evidence", "Cross-validation", *tested_titles, "Relation"],
        rows,
    )
