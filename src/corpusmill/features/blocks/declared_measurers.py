"""Measures each kind of declared feature on a document."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.config.declared import Declared
from corpusmill.corpus.document import Document
from corpusmill.corpus.html import HIDDEN
from corpusmill.corpus.numerals import first_number
from corpusmill.corpus.trees import Tree, join_blocks
from corpusmill.features.feature_set import join_columns
from corpusmill.features.lexicon import is_stem, pieces_of
from corpusmill.features.python import Value, load_function
from corpusmill.features.tokens import segments
from corpusmill.io.sheets import tidy

_TYPES = {"exists": pa.bool_(), "number": pa.float64(), "category": pa.string()}


class Measurer(NamedTuple):
    value: Callable[[Document], Value]
    # What was matched, for a person to check. Texts are read only as they are asked for.
    matches: Callable[[Document], Iterator[str]]


def measurers(declared: Mapping[str, Declared]) -> dict[str, Measurer]:
    """Functions for each feature that is read from the document, which a ratio is not."""
    return {
        name: _MEASURERS[feature.kind](feature)
        for name, feature in declared.items()
        if feature.kind != "ratio"
    }


def declared_columns(
    declared: Mapping[str, Declared],
    measured: Sequence[Mapping[str, Value]],
    of_text: Mapping[str, Column],
) -> dict[str, Column]:
    columns = {
        name: _column(name, feature, [values[name] for values in measured])
        for name, feature in declared.items()
        if not feature.ratio
    }
    for name, feature in declared.items():
        if feature.ratio:
            known = {**of_text, **columns}
            number = pa.array([], pa.float64())
            top, bottom = (join_columns(part, [known[part], number]) for part in feature.ratio)
            columns[name] = pc.divide(top, pc.if_else(pc.equal(bottom, 0), None, bottom))
    return {name: columns[name] for name in declared}


def _column(name: str, feature: Declared, values: list[Value]) -> Column:
    if feature.kind != "python":
        return pa.array(values, _TYPES.get(feature.kind, pa.int64()))
    return join_columns(name, [pa.array([value]) for value in values] or [pa.nulls(0)])


def _texts(feature: Declared, document: Document) -> Iterator[str]:
    """The text or attribute of each element that the feature reads, or else the whole text."""
    if feature.selector is None:
        yield from document.part_texts
        return
    nested = not feature.within or bool(feature.attribute)  # no text is counted twice
    for tree, element in document.select(feature.selector, nested=nested):
        if not feature.attribute:
            yield _text(feature, tree, element)
        elif (value := tree.attribute(element, feature.attribute)) is not None:
            yield tidy(value)


def _text(feature: Declared, tree: Tree, element: Any) -> str:
    """A value is what a browser shows, without a hidden key for sorting, unless all is hidden."""
    if feature.number or feature.category:
        unseen = ", ".join(filter(None, [feature.without, HIDDEN]))
        shown = tidy(join_blocks(tree.blocks(element, unseen)))
        if shown and (feature.category or first_number(shown) is not None):
            return shown
    return tidy(join_blocks(tree.blocks(element, feature.without)))


def _picked(feature: Declared, document: Document) -> Iterator[str]:
    """The pattern's first group, or else its whole match, from each text that has one."""
    for text in _texts(feature, document):
        if feature.pattern is None:
            yield text
        elif found := re.search(feature.pattern, text):
            yield next((group for group in found.groups() if group is not None), found[0])


def _count(feature: Declared) -> Measurer:
    reads, selector = feature.pattern or feature.attribute, feature.selector or ""
    matches, exists = partial(_picked, feature), feature.exists

    def value(document: Document) -> Value:
        total = len(list(matches(document))) if reads else document.count(selector)
        return total > 0 if exists else total

    return Measurer(value, matches)


def _first(feature: Declared) -> Measurer:
    def first(document: Document) -> tuple[Value, Iterator[str]]:
        for text in _picked(feature, document):
            value = first_number(text, feature.decimal) if feature.number else text.strip() or None
            if value is not None:
                return value, iter([text])
        return None, _texts(feature, document)

    return Measurer(lambda document: first(document)[0], lambda document: first(document)[1])


@lru_cache(maxsize=4)
def _spaced(text: str) -> str:
    """Lower-case words and marks with one space between each, whatever stood there."""
    return " ".join(" ".join(segments(text)).lower().split())


def _phrases(feature: Declared) -> Measurer:
    phrases = {" ".join(pieces_of(tidy(phrase))) for phrase in feature.phrases or ()}
    longest_first = "|".join(
        " ".join(
            re.escape(x[:-1]) + "[^ ]*" if is_stem(x) else re.escape(x) for x in phrase.split()
        )
        for phrase in sorted(phrases, key=lambda each: (-each.count(" "), each))
    )
    return _occurrences(feature, re.compile(f"(?<![^ ])(?:{longest_first})(?![^ ])"), _spaced)


def _pattern(feature: Declared) -> Measurer:
    return _occurrences(feature, re.compile(feature.pattern or "", re.MULTILINE), str)


def _occurrences(
    feature: Declared, pattern: re.Pattern[str], prepare: Callable[[str], str]
) -> Measurer:
    def matches(document: Document) -> Iterator[str]:
        texts = map(prepare, _texts(feature, document))
        return (match[0] for text in texts for match in pattern.finditer(text) if match[0])

    return Measurer(lambda document: sum(1 for _ in matches(document)), matches)


def _python(feature: Declared) -> Measurer:
    file, name = feature.code
    return Measurer(load_function(Path(file), name), lambda _: iter(()))


_MEASURERS: dict[str, Callable[[Declared], Measurer]] = {
    "count": _count,
    "exists": _count,
    "number": _first,
    "category": _first,
    "phrases": _phrases,
    "pattern": _pattern,
    "python": _python,
}
