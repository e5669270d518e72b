"""Applies py3langid's model to many texts at once. Its own loop takes five times as long."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import numpy as np
from platformdirs import user_cache_path

from corpusmill.arrays import HalfArray, IntArray, SingleArray, offsets, owners
from corpusmill.io.files import DAMAGE

_TEXTS_AT_ONCE = 2000


def likeliest_languages(texts: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Each with its probability, as py3langid's `classify` gives them for a text in lower case."""
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        yield from _classify(texts[start : start + _TEXTS_AT_ONCE])


@dataclass(frozen=True)
class _Model:
    languages: list[str]
    priors: SingleArray
    # Of shape (n-grams, languages).
    weights: HalfArray
    # Its automaton: the next state by row and byte, each state's row, and its n-gram.
    moves: IntArray
    rows: IntArray
    grams: IntArray


@cache
def _model() -> _Model:
    """Unpacking it takes half a second, so it is kept in the user's cache, if that can be done."""
    from corpusmill.io.bundle import read_bundle, write_bundle

    path = user_cache_path("corpusmill") / f"py3langid-{version('py3langid')}.zip"
    with suppress(*DAMAGE, KeyError):
        return read_bundle(path, _Model, mapped=True)
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    packed = LanguageIdentifier.from_model_file(MODEL_FILE)
    rows, grams = (np.array(each, dtype=np.int32) for each in (packed.tk_row, packed.tk_output))
    moves = np.asarray(packed.tk_nextmove)
    model = _Model(packed.nb_classes, packed.nb_pc, packed.nb_ptc, moves, rows << 8, grams)
    with suppress(OSError):
        write_bundle(path, model)
    return model


def _classify(texts: Sequence[str]) -> Iterator[tuple[str, float]]:
    from scipy import sparse

    model = _model()
    encoded = [unicodedata.normalize("NFC", text).encode(errors="replace") for text in texts]
    starts = offsets(list(map(len, encoded)))
    grams = _grams(np.frombuffer(b"".join(encoded), dtype=np.uint8), starts)
    cells = (owners(starts)[grams >= 0], grams[grams >= 0])
    shape = (len(texts), len(model.weights))
    counts = sparse.csc_array((np.ones(len(cells[0]), np.float32), cells), shape)
    used = np.flatnonzero(np.diff(counts.indptr))
    scores = counts[:, used].log1p() @ model.weights[used].astype(np.float32) + model.priors
    scores[np.bincount(cells[0], minlength=len(texts)) == 0] = 0
    scores /= np.sqrt(np.maximum(np.diff(starts), 1))[:, None]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    # A language that is written in two scripts has a column for each.
    names, places = np.unique(model.languages, return_inverse=True)
    odds = odds @ sparse.csr_array(np.eye(len(names))[places])
    chances = odds.max(axis=1) / odds.sum(axis=1)
    return zip(names[odds.argmax(axis=1)].tolist(), chances.tolist(), strict=True)


def _grams(letters: IntArray, starts: IntArray) -> IntArray:
    """The n-gram that ends at each byte, or -1. All texts take each step together."""
    moves, rows, grams = _model().moves, _model().rows, _model().grams
    lengths = np.diff(starts)
    firsts = starts[np.argsort(-lengths)]
    states: IntArray = np.zeros(len(firsts), dtype=np.int32)
    found = np.empty(len(letters), dtype=np.int32)
    for step, going in enumerate((len(lengths) - np.bincount(lengths).cumsum()[:-1]).tolist()):
        places = firsts[:going] + step
        found[places] = states = moves.take(rows.take(states[:going]) + letters.take(places))
    return grams.take(found)
