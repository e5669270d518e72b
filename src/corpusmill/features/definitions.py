"""Checks the config's features, and spells out presets and `auto`."""

from pathlib import Path

from corpusmill.config.declared import Declared
from corpusmill.config.features import WordRules
from corpusmill.config.reading import Key, Origin, read_yaml
from corpusmill.config.sections import Config
from corpusmill.corpus.html import selector_fault
from corpusmill.errors import suggest
from corpusmill.features import statistics
from corpusmill.features.extraction import Extraction
from corpusmill.features.python import load_function
from corpusmill.features.words import can_stem, stop_word_list
from corpusmill.paths import RESOURCES


def spelled_out(config: Config, origin: Origin) -> Config:
    """The config with its blocks listed, and its preset among the declared features."""
    update = {"use": _blocks_in_use(config), "declared": _declared_features(config, origin)}
    return config.model_copy(update={"features": config.features.model_copy(update=update)})


def _blocks_in_use(config: Config) -> list[str]:
    features = config.features
    in_auto = {
        "declared": bool(features.declared or features.preset),
        "columns": bool(features.columns),
        "statistics": True,
        "words": True,
    }
    return [
        name for name, auto in in_auto.items() if (name in features.use if features.use else auto)
    ]


def _declared_features(config: Config, origin: Origin) -> dict[str, Declared]:
    """The preset's features and the user's own, which replace any of the same name."""
    name = config.features.preset
    if name is None:
        return config.features.declared
    presets = {path.stem: path for path in sorted((RESOURCES / "presets").glob("*.yaml"))}
    if name not in presets:
        message = f'cannot be "{name}".\n{suggest(name, presets)}'
        raise origin.mistake(("features", "preset"), message)
    preset = {key: Declared(**value) for key, value in read_yaml(presets[name], {}).items()}
    return preset | config.features.declared


def define_extraction(config: Config, origin: Origin) -> Extraction:
    """Check how a spelled-out config reads documents."""
    declared = config.features.declared
    _check_selector(config.documents.keep, ("documents", "keep"), origin)
    _check_selector(config.documents.drop, ("documents", "drop"), origin)
    for name, feature in declared.items():
        key = ("features", "declared", name)
        for option, selector in feature.selectors.items():
            _check_selector(selector, (*key, option), origin)
        if feature.python:
            load_function(Path(feature.code[0]), feature.code[1])
        if feature.ratio:
            _check_ratio(name, declared, origin)
    # Bins and scales are learned later, so changing them must not extract anything again.
    later = {"bins": None, "scale": None}
    return Extraction(
        keep=config.documents.keep,
        drop=config.documents.drop,
        declared={name: feature.model_copy(update=later) for name, feature in declared.items()},
        words=_word_rules(config, origin) if "words" in config.features.blocks else None,
    )


def _check_selector(selector: str | None, key: Key, origin: Origin) -> None:
    if selector is not None and (fault := selector_fault(selector)):
        raise origin.mistake(
            key,
            f'is "{selector}", which is not a valid CSS selector: {fault}.\n'
            """Correct it. Valid ones look like "div.price", "#name" or "a[href*='shop']".""",
        )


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


def _word_rules(config: Config, origin: Origin) -> WordRules:
    words = config.features.words
    stop_words = stop_word_list(words.stop_words) if words.stop_words else []
    if stop_words is None:
        raise origin.mistake(
            ("features", "words", "stop_words"),
            f'is "{words.stop_words}", which is neither a file nor a known language.\n'
            "Give a two-letter code such as en or de, a file of words, or a list in [brackets].",
        )
    stem = words.stem and words.stem.lower()
    if stem and not can_stem(stem):
        raise origin.mistake(
            ("features", "words", "stem"),
            f'is "{words.stem}", for which there is no stemmer.\n'
            "Give a two-letter code such as en, de, es, fr or ru, or remove the key.",
        )
    return WordRules(ngrams=words.ngrams, stop_words=stop_words, stem=stem, numbers=words.numbers)
