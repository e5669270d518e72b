"""Applies py3langid's model to many texts at once. Its own loop takes five times as long."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from corpusmill.arrays import IntArray, offsets, owners

_TEXTS_AT_ONCE = 2000


def likeliest_languages(texts: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Each with its probability, as py3langid's `classify` gives them for a text in lower case."""
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        yield from _classify(texts[start : start + _TEXTS_AT_ONCE])


@cache
def _model() -> tuple[Any, IntArray, IntArray, IntArray]:
    """With its automaton: the next state by row and byte, each state's row, and its n-gram."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    rows = np.array(model.tk_row, dtype=np.int32) << 8
    return model, np.asarray(model.tk_nextmove), rows, np.array(model.tk_output, dtype=np.int32)


def _classify(texts: Sequence[str]) -> Iterator[tuple[str, float]]:
    from scipy import sparse

    model = _model()[0]
    encoded = [unicodedata.normalize("NFC", text).encode(errors="replace") for text in texts]
    starts = offsets(list(map(len, encoded)))
    grams = _grams(np.frombuffer(b"".join(encoded), dtype=np.uint8), starts)
    cells = (owners(starts)[grams >= 0], grams[grams >= 0])
    shape = (len(texts), len(model.nb_ptc))
    counts = sparse.csc_array((np.ones(len(cells[0]), np.float32), cells), shape)
    used = np.flatnonzero(np.diff(counts.indptr))
    scores = counts[:, used].log1p() @ model.nb_ptc[used].astype(np.float32) + model.nb_pc
    scores[np.bincount(cells[0], minlength=len(texts)) == 0] = 0
    scores /= np.sqrt(np.maximum(np.diff(starts), 1))[:, None]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    # A language that is written in two scripts has a column for each.
    names, places = np.unique(model.nb_classes, return_inverse=True)
    odds = odds @ sparse.csr_array(np.eye(len(names))[places])
    chances = odds.max(axis=1) / odds.sum(axis=1)
    return zip(names[odds.argmax(axis=1)].tolist(), chances.tolist(), strict=True)


def _grams(letters: IntArray, starts: IntArray) -> IntArray:
    """The n-gram that ends at each byte, or -1. All texts take each step together."""
    _, moves, rows, grams = _model()
    lengths = np.diff(starts)
    firsts = starts[np.argsort(-lengths)]
    states: IntArray = np.zeros(len(firsts), dtype=np.int32)
    found = np.empty(len(letters), dtype=np.int32)
    for step, going in enumerate((len(lengths) - np.bincount(lengths).cumsum()[:-1]).tolist()):
        places = firsts[:going] + step
        found[places] = states = moves.take(rows.take(states[:going]) + letters.take(places))
    return grams.take(found)
