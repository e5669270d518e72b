"""Checks the config's features, and spells out presets and `auto`."""

from corpusmill.config.declared import Declared
from corpusmill.config.yaml_files import Origin, read_yaml
from corpusmill.corpus.html import check_selector
from corpusmill.corpus.outline import Outline
from corpusmill.corpus.parsing import Parsing
from corpusmill.errors import suggest
from corpusmill.features.block import Context, PreprocessingConfig
from corpusmill.features.extraction import BlockSettings, Extraction
from corpusmill.features.registry import BLOCKS
from corpusmill.paths import RESOURCES
from corpusmill.study_config.model import Config


def spelled_out(config: Config, origin: Origin, outline: Outline) -> Config:
    """The config with its blocks listed, and its preset among the declared features."""
    features = config.features.model_copy(update={"declared": _declared_features(config, origin)})
    study = Context(features, config.network is not None, outline, origin)
    used = [
        block
        for name, block in BLOCKS.items()
        if (name in features.use if features.use else block.is_auto(study))
        or config.effort in block.efforts
    ]
    if "kernel" in (config.models or ()) and not any(block.efforts for block in used):
        raise origin.mistake(
            ("models", "kernel"), "needs an encoder's vectors.\nAdd effort: pretrained."
        )
    sections = {block.name: own for block in used if (own := block.spelled_out(study))}
    features = features.model_copy(update={"use": [block.name for block in used], **sections})
    return config.model_copy(update={"features": features})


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
    documents = config.documents
    check_selector(documents.keep, ("documents", "keep"), origin)
    check_selector(documents.drop, ("documents", "drop"), origin)
    if documents.passages and all(BLOCKS[name].reads != "text" for name in config.features.blocks):
        raise origin.mistake(
            ("documents", "passages"),
            "cuts up the text, but features.use lists no block that reads it.\nAdd words.",
        )
    study = Context(config.features, config.network is not None, Outline(), origin)
    # features.parquet has the tables that `auto` would take, even if no model is to use them.
    tables = [name for name, block in BLOCKS.items() if block.family == "values"]
    wanted = {*config.features.blocks, *(name for name in tables if BLOCKS[name].is_auto(study))}
    wanted |= {"words"} if config.finds_topics else set()
    wanted |= {needed for name in wanted for needed in BLOCKS[name].needs}
    blocks = [
        BlockSettings.of(block, block.settings(study), documents.passages)
        for name, block in BLOCKS.items()
        if name in wanted and block.reads != "network"
    ]
    reads_links = config.network is not None and config.network.edges == "links"
    return Extraction(Parsing.of(documents, reads_links=reads_links), blocks)


def define_preprocessing(config: Config) -> dict[str, dict[str, PreprocessingConfig]]:
    """For each block in use, the settings of each of its parts."""
    blocks = (BLOCKS[name] for name in config.features.blocks)
    return {
        block.name: dict.fromkeys(block.parts, block.preprocessing(config.features, config.scaling))
        for block in blocks
    }
