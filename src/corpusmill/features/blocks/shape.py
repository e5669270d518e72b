"""The `shape` block: how a page is laid out, whatever it says."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from corpusmill.arrays import Column
from corpusmill.config.features import Features
from corpusmill.corpus.document import Content, Document, paragraphs_of
from corpusmill.corpus.timeout import Stopwatch
from corpusmill.features.block import Batch, Block, Context, Member, NoSettings, Part, Parts
from corpusmill.features.feature_set import FeatureSet

_TAGS = (
    "a article blockquote br button code div form h1 h2 h3 h4 hr img input li nav option p pre "
    "script section span table time tr ul video"
)
# In characters: a label or a menu's entry, and running text.
_SHORT, _LONG = 30, 200


class ShapeBlock(Block[NoSettings]):
    name, evidence, family = "shape", "page shape", "values"
    parts = {"shape": Part("table", 0.02)}
    reads, needs = "tree", ("markup", "url")
    fitting_cost = 1

    def is_auto(self, study: Context) -> bool:
        return study.outline.has_pages

    def parser(self, settings: NoSettings, stopwatch: Stopwatch) -> Callable[[Document], object]:
        return _linked_characters

    def extract(self, batch: Batch, settings: NoSettings) -> Parts:
        table = _paragraphs(batch.contents, batch.parsed[self.name]) | _elements(batch.features)
        return {"shape": table}

    def members(self, *, of_classes: bool) -> Iterator[Member]:
        """Numbers have trees at the top of their stack, and labels would need a forest each."""
        if of_classes:
            settings: dict[str, list[Any]] = {"n_estimators": [60], "class_weight": ["balanced"]}
            yield Member("page shape", ["shape"], "forest", settings)
        else:
            yield Member("page shape", ["shape"])

    def describe(self, features: Features) -> str:
        return "the shape of its page"


def _linked_characters(document: Document) -> int:
    texts = (text for view in document.views for text in view.texts("a[href]"))
    return len(" ".join(" ".join(texts).split()))


def _paragraphs(contents: Sequence[Sequence[Content]], linked: Sequence[int]) -> dict[str, Column]:
    rows = []
    for parts, in_links in zip(contents, linked, strict=True):
        sizes = np.array([len(each) for part in parts for each in paragraphs_of(part)] or [0])
        total = max(sizes.sum(), 1)
        rows.append(
            (
                *(len(sizes), sizes.mean(), np.median(sizes), sizes.max(), (sizes >= _LONG).sum()),
                *(sizes[sizes >= _LONG].sum() / total, sizes[sizes <= _SHORT].sum() / total),
                min(in_links / total, 1),
            )
        )
    names = (
        *("paragraph_count", "mean_paragraph", "median_paragraph", "longest_paragraph"),
        *(
            "long_paragraph_count",
            "long_paragraph_share",
            "short_paragraph_share",
            "link_text_share",
        ),
    )
    return dict(zip(names, map(pa.array, np.reshape(rows, (-1, len(names))).T * 1.0), strict=True))


def _elements(features: FeatureSet) -> dict[str, Column]:
    tags = features.terms["markup"].aligned(pa.array(_TAGS.split())).counts.toarray().T
    table = {f"{tag}_count": counts for tag, counts in zip(_TAGS.split(), tags, strict=True)}
    depths = features.terms["url"].aligned(pa.array([f"depth: {n}" for n in range(30)])).counts
    table["address_depth"] = depths @ np.arange(30)
    return {name: pa.array(values, pa.int64()) for name, values in table.items()}
