"""The `declared` block: what the user asks of each document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from corpusmill.config.declared import Declared
from corpusmill.config.features import Features
from corpusmill.config.section import Scale, Section
from corpusmill.config.yaml_files import Origin
from corpusmill.corpus.document import Document
from corpusmill.corpus.html import check_selector
from corpusmill.corpus.timeout import Stopwatch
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
from corpusmill.features.blocks.declared_measurers import declared_columns, measurers
from corpusmill.features.dictionary_files import read_word_list
from corpusmill.features.python import Value, load_function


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
        declared = features.declared.values()
        code = {Path(each.code[0]) for each in declared if each.python}
        return sorted(
            code | {Path(x) for each in declared for x in each.phrases or () if _is_file(x)}
        )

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
        later: dict[str, object] = {"bins": None, "scale": None}
        return DeclaredFeatures(
            features={
                name: each.model_copy(update=later | {"phrases": _phrases(each)})
                for name, each in declared.items()
            }
        )

    def may_fork(self, settings: DeclaredFeatures) -> bool:
        return not any(each.python for each in settings.features.values())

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


def _is_file(phrase: str) -> bool:
    return phrase.lower().endswith((".txt", ".csv", ".tsv", ".dic", ".xlsx"))


def _phrases(feature: Declared) -> list[str] | None:
    """With the words of any file that is among them."""
    lists = (read_word_list(Path(x)) if _is_file(x) else [x] for x in feature.phrases or ())
    return [phrase for own in lists for phrase in own if phrase] or None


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
