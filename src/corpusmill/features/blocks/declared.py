"""The `declared` block: what the user asks of each document."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import Column
from corpusmill.config.declared import Declared
from corpusmill.config.features import Features
from corpusmill.config.section import Scale, Section
from corpusmill.config.yaml_files import Origin
from corpusmill.corpus.document import Document
from corpusmill.corpus.html import check_selector
from corpusmill.corpus.numerals import first_number
from corpusmill.corpus.timeout import Stopwatch
from corpusmill.corpus.trees import join_blocks
from corpusmill.errors import UserError, counted, suggest
from corpusmill.features.block import (
    Batch,
    Block,
    Context,
    Part,
    Parts,
    PreprocessingConfig,
)
from corpusmill.features.blocks import statistics
from corpusmill.features.feature_set import join_columns
from corpusmill.features.python import Value, load_function
from corpusmill.features.tokens import segments
from corpusmill.io.sheets import tidy

_TYPES = {"exists": pa.bool_(), "number": pa.float64(), "category": pa.string()}


class DeclaredFeatures(Section):
    features: dict[str, Declared]


class DeclaredBlock(Block[DeclaredFeatures]):
    name = "declared"
    settings_type = DeclaredFeatures
    parts = {"declared": Part("table", 0.3)}
    reads, needs = "tree", ("statistics",)
    evidence, family = "declared features", "values"
    is_named = is_plain = is_content = runs_user_code = True

    def is_auto(self, study: Context) -> bool:
        return bool(study.features.declared)

    def paths(self, features: Features) -> list[Path]:
        return sorted({Path(each.code[0]) for each in features.declared.values() if each.python})

    def settings(self, study: Context) -> DeclaredFeatures:
        declared = study.features.declared
        for name, feature in declared.items():
            for option, selector in feature.selectors.items():
                check_selector(selector, ("features", "declared", name, option), study.origin)
            if feature.python:
                load_function(Path(feature.code[0]), feature.code[1])
            if feature.ratio:
                _check_ratio(name, declared, study.origin)
        # Bins and scales are learned later, so changing them must not extract anything again.
        later = {"bins": None, "scale": None}
        return DeclaredFeatures(
            features={name: each.model_copy(update=later) for name, each in declared.items()}
        )

    def with_code(self, settings: DeclaredFeatures, code: Sequence[Path]) -> DeclaredFeatures:
        """A model names its Python features' file, but only a file that the user gives is run."""
        declared, given = dict(settings.features), {path.name: path for path in code}
        needed = {Path(each.code[0]).name for each in declared.values() if each.python}
        for name, feature in settings.features.items():
            if feature.python:
                file, function = feature.code
                path = code[0] if len(code) == len(needed) == 1 else given.get(Path(file).name)
                if path is None:
                    raise UserError(
                        f"The model's feature {name} is a Python function in {file}, and a model "
                        f"holds no code.\nGive that file with --code {file}"
                    )
                declared[name] = feature.model_copy(update={"python": f"{path}:{function}"})
        return DeclaredFeatures(features=declared)

    def parser(
        self, settings: DeclaredFeatures, stopwatch: Stopwatch
    ) -> Callable[[Document], object]:
        features = measurers(settings.features)
        reads_text = any(settings.features[name].selector is None for name in features)

        def measure(document: Document) -> dict[str, Value]:
            if reads_text:
                _ = document.text  # so that the first feature's time is its own
            values = {}
            try:
                for name, measurer in features.items():
                    stopwatch(name)
                    values[name] = measurer.value(document)
            finally:
                stopwatch(None)
            return values

        return measure

    def extract(self, batch: Batch, settings: DeclaredFeatures) -> Parts:
        measured, of_text = batch.parsed[self.name], batch.features.values["statistics"]
        return {"declared": declared_columns(settings.features, measured, of_text)}

    def preprocessing(self, features: Features, scale: Scale) -> PreprocessingConfig:
        return replace(super().preprocessing(features, scale), declared=features.declared)

    def describe(self, features: Features) -> str:
        return counted(len(features.declared), "declared feature")


def _check_ratio(name: str, declared: dict[str, Declared], origin: Origin) -> None:
    later = list(declared)[list(declared).index(name) :]
    usable = [
        other
        for other, feature in declared.items()
        if not feature.category and not (feature.ratio and other in later)
    ] + [each for each in statistics.NAMES if each not in declared]
    for part in declared[name].ratio or ():
        if part not in usable:
            raise origin.mistake(
                ("features", "declared", name, "ratio"),
                f'names "{part}", which is not a numeric feature, a statistic or an earlier '
                f"ratio.\n{suggest(part, usable)}",
            )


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
            yield tidy(join_blocks(tree.blocks(element, feature.without)))
        elif (value := tree.attribute(element, feature.attribute)) is not None:
            yield tidy(value)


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
    phrases = sorted({_spaced(tidy(phrase)) for phrase in feature.phrases or ()}, key=len)
    longest_first = "|".join(map(re.escape, reversed(phrases)))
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
