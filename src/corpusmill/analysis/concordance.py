"""Counts a phrase's or a selector's hits in each document, and shows some in their context."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from corpusmill.analysis.excerpts import in_context, opening
from corpusmill.arrays import owners
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.loading import load_document
from corpusmill.corpus.parsing import Parsing
from corpusmill.features.lexicon import TokenIndex, pieces_of
from corpusmill.features.shard_text import StoredContents
from corpusmill.features.tokens import LIGATURES, UNSEEN, tokenise
from corpusmill.io.items import Unreadable


class Found(NamedTuple):
    hits: int
    # Gives the first in its context. That is only worked out for those that are shown.
    context: Callable[[], str]


def find_phrase(phrase: str, ids: Sequence[str], contents: StoredContents) -> dict[str, Found]:
    """Only the paragraphs that may hold it are cut into words."""
    pieces, paragraphs = pieces_of(phrase), contents.paragraphs.flatten()
    runs = re.findall("[a-z0-9]+", " ".join(pieces))
    in_order = ".*".join(f"[{UNSEEN}]*".join(letters) for letters in runs)
    may_hold = pc.match_substring_regex(paragraphs, f"(?is:{in_order})|[{LIGATURES}]")
    places = np.flatnonzero(may_hold.to_numpy(zero_copy_only=False))
    texts = paragraphs.take(places).to_pylist()
    index = TokenIndex(tokenise([[texts]]))
    hits = index.find([pieces])
    in_texts = index.paragraphs[hits.starts]
    parts = pc.list_parent_indices(contents.paragraphs).to_numpy()[places[in_texts]]
    rows, firsts, counts = np.unique(owners(contents.starts)[parts], True, return_counts=True)

    def context(hit: int) -> Callable[[], str]:
        return lambda: in_context(index.spell(hits.starts[hit], len(pieces)), texts[in_texts[hit]])

    return {
        ids[row]: Found(int(n), context(first))
        for row, first, n in zip(rows, firsts, counts, strict=True)
    }


def count_elements(
    selector: str, entries: Iterable[Entry], root: Path, parsing: Parsing
) -> dict[str, int]:
    """As a declared `count` would. A document that cannot be read is left out."""
    counts = {}
    for entry in entries:
        with suppress(Unreadable):
            counts[entry.id] = load_document(entry, root, parsing).count(selector)
    return counts


def first_element(selector: str, entry: Entry, root: Path, parsing: Parsing) -> str:
    """Its text, or its markup if it has none."""
    tree, element = next(load_document(entry, root, parsing).select(selector))
    return opening(
        " ".join(tree.blocks(element)).strip() or getattr(element, "html", None) or str(element)
    )
