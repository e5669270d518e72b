"""Links between documents, from a table or from the pages themselves."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from corpusmill.arrays import Sparse
from corpusmill.corpus.cells import Cells, is_missing
from corpusmill.corpus.matching import Matcher
from corpusmill.errors import UserError, listed
from corpusmill.io.sheets import fold, open_sheet

_SOURCES, _TARGETS = ("source", "from"), ("target", "to")


@dataclass
class EdgeCounts:
    given: int = 0
    unknown: int = 0
    self_links: int = 0
    repeats: int = 0
    unknown_ids: list[str] = field(default_factory=list)


def link_matrix(
    pairs: Iterable[tuple[int | None, int | None, float]], size: int
) -> tuple[Sparse, EdgeCounts]:
    """Sum the weights of repeats, and count the links that lead nowhere or back to their page."""
    sources, targets, weights, counts = array("i"), array("i"), array("d"), EdgeCounts()
    for source, target, weight in pairs:
        if source is None or target is None:
            counts.unknown += 1
        elif source == target:
            counts.self_links += 1
        else:
            sources.append(source)
            targets.append(target)
            weights.append(weight)
    ends = (np.array(sources, dtype=np.int32), np.array(targets, dtype=np.int32))
    links = sparse.coo_array((np.array(weights), ends), shape=(size, size)).tocsr()
    counts.given = len(weights) + counts.unknown + counts.self_links
    counts.repeats = len(weights) - links.nnz
    links.eliminate_zeros()
    return links, counts


def edge_columns(path: Path, header: Sequence[str]) -> tuple[int, int, int | None]:
    """Where the source, the target and the weight stand."""
    titles = list(map(fold, header))
    source, target, weight = (
        next((titles.index(name) for name in names if name in titles), None)
        for names in (_SOURCES, _TARGETS, ("weight",))
    )
    if source is None or target is None:
        raise UserError(
            f"{path} has the columns {listed(header, 6)}, but edges need source and target.\n"
            "Give it a header row of source, target and, if you like, weight."
        )
    return source, target, weight


def check_edge_header(path: Path) -> None:
    edge_columns(path, open_sheet(path, (*_SOURCES, *_TARGETS)).header)


def read_edges(
    path: Path, ids: Sequence[str], decimal: str | None = None
) -> tuple[Sparse, EdgeCounts]:
    """Read an edge table row by row, since it may be far larger than a sheet of labels."""
    table = open_sheet(path, (*_SOURCES, *_TARGETS))
    source, target, weight = edge_columns(path, table.header)
    weights = (
        {}
        if weight is None
        else _weights(path, table.rows(), weight, table.point_is_decimal, decimal)
    )
    nodes, matcher = {id: node for node, id in enumerate(ids)}, Matcher(ids, are_files=True)
    unknown: list[str] = []

    @cache
    def search(given: str) -> int | None:
        candidates = matcher.candidates(given.strip())
        if len(candidates) > 1:
            raise UserError(
                f'{path}: the id "{given}" fits several documents: {listed(candidates)}.\n'
                "Write the file's whole path under documents.path."
            )
        unknown.extend([] if candidates else [given])
        return nodes[candidates[0]] if candidates else None

    def pairs() -> Iterator[tuple[int | None, int | None, float]]:
        for _, row in table.rows():
            start, end = nodes.get(row[source]), nodes.get(row[target])
            yield (
                search(row[source]) if start is None else start,
                search(row[target]) if end is None else end,
                1.0 if weight is None else weights[row[weight].strip()],
            )

    links, counts = link_matrix(pairs(), len(ids))
    if counts.given and counts.unknown == counts.given:
        raise UserError(
            f"{path}: no edge joins two documents. It names {listed(unknown)}; the documents are "
            f"{listed(ids)}.\nUse the documents' ids in the columns source and target."
        )
    counts.unknown_ids = sorted(unknown)[:1000]
    return links, counts


def _weights(
    path: Path,
    rows: Iterable[tuple[int, list[str]]],
    column: int,
    point_is_decimal: bool,
    decimal: str | None,
) -> dict[str, float]:
    """The value of each distinct cell. A blank one is 1."""
    first_rows: dict[str, int] = {}
    for number, row in rows:
        first_rows.setdefault(row[column].strip(), number)
    distinct = list(first_rows)
    cells = Cells(
        "weight",
        distinct,
        lambda at: f"{path}, row {first_rows[distinct[at]]}",
        point_is_decimal,
        decimal,
    )
    weights = dict(zip(distinct, cells.numbers(), strict=True))
    for cell, value in weights.items():
        if (cell and is_missing(cell)) or (value or 0) < 0:
            raise cells.mistake(
                cell, "but it must be a number of 0 or more.\nCorrect the cell, or clear it for 1."
            )
    return {cell: 1.0 if value is None else value for cell, value in weights.items()}
