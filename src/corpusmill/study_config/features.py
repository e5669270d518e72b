"""Checks the config's features, and spells out presets and `auto`."""

from pathlib import Path

from corpusmill.config.declared import Declared
from corpusmill.config.features import Features, Pruning, WordRules
from corpusmill.config.yaml_files import Key, Origin, read_yaml
from corpusmill.corpus.html import selector_fault
from corpusmill.corpus.outline import Outline
from corpusmill.errors import suggest
from corpusmill.features import statistics
from corpusmill.features.blocks import parts_of
from corpusmill.features.embeddings import encoder_of
from corpusmill.features.extraction import COUNTED_BLOCKS, Extraction
from corpusmill.features.linguistic import check_model
from corpusmill.features.python import load_function
from corpusmill.features.words import can_stem, stop_word_list
from corpusmill.paths import RESOURCES
from corpusmill.study_config.model import Config

# Character n-grams pay on short texts, where words are few. Their cost grows with all the text.
_MOST_BYTES_FOR_CHARACTERS = 20_000_000


def spelled_out(config: Config, origin: Origin, outline: Outline) -> Config:
    """The config with its blocks listed, and its preset among the declared features."""
    update = {
        "use": _blocks_in_use(config, outline),
        "declared": _declared_features(config, origin),
    }
    return config.model_copy(update={"features": config.features.model_copy(update=update)})


def pruning_of(features: Features) -> dict[str, Pruning]:
    """How each part that counts terms is pruned and weighted."""
    sections: dict[str, Pruning] = {
        "words": features.words,
        "characters": features.characters,
        "zones": Pruning(),
        "markup": Pruning(),
        "url": Pruning(),
        "linguistic": features.linguistic,
        "embeddings": Pruning(weighting="count", min_documents=1),
    }
    return {
        part: sections[block]
        for block in features.blocks
        if block in sections
        for part in parts_of([block])
    }


def _blocks_in_use(config: Config, outline: Outline) -> list[str]:
    features = config.features
    in_auto = {
        "declared": bool(features.declared or features.preset),
        "columns": bool(features.columns),
        "statistics": True,
        "words": True,
        "characters": "characters" in features.model_fields_set
        or outline.size <= _MOST_BYTES_FOR_CHARACTERS,
        "zones": outline.has_pages,
        "markup": outline.has_pages,
        "url": bool(features.url_column),
        "neighbours": config.network is not None,
        "linguistic": False,
        "embeddings": False,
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
    features, blocks = config.features, config.features.blocks
    if "linguistic" in blocks:
        check_model(features.linguistic.model)
    embedding = features.embeddings.model if "embeddings" in blocks else None
    needed = [*blocks, "words"] if "neighbours" in blocks else blocks
    # Bins and scales are learned later, so changing them must not extract anything again.
    later = {"bins": None, "scale": None}
    return Extraction(
        keep=config.documents.keep,
        drop=config.documents.drop,
        declared={name: feature.model_copy(update=later) for name, feature in declared.items()},
        blocks=[block for block in COUNTED_BLOCKS if block in needed],
        words=_word_rules(config, origin),
        character_ngrams=features.characters.ngrams if "characters" in blocks else None,
        spacy_model=features.linguistic.model if "linguistic" in blocks else None,
        embedding_model=embedding,
        embedding_digest=encoder_of(embedding).digest if embedding else None,
        reads_links=config.network is not None and config.network.edges == "links",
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
