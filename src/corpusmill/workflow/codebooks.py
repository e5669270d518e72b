"""Decides which targets a codebook predicts alone, and which it helps while labels are few."""

from collections.abc import Iterator, Mapping, Sequence

from corpusmill.corpus.records import Records
from corpusmill.errors import nearest
from corpusmill.features.extraction import Extraction
from corpusmill.models.codebook import (
    FEWEST_UNLABELLED,
    MOST_LABELS_A_CLASS,
    PART,
    Codebook,
    describe_classes,
)
from corpusmill.models.planning import TargetPlan
from corpusmill.study_config.model import Config
from corpusmill.targets.labels import Labels
from corpusmill.targets.registry import TARGET_TYPES
from corpusmill.targets.target import Target


def _has_meaning(classes: Sequence[str], descriptions: Mapping[str, str]) -> bool:
    """Codes such as 1 or B tell an encoder nothing."""
    return bool(classes) and all(name in descriptions or _is_word(name) for name in classes)


def _is_word(name: str) -> bool:
    letters = "".join(filter(str.isalpha, name))
    return len(letters.encode()) > 1


def needs_no_labels(name: str, config: Config, records: Records) -> bool:
    """Not if a column may be the target's, misspelt."""
    section = config.targets[name]
    has_encoder = config.effort != "counts" or PART in config.features.blocks
    is_clear = bool(records.having(name)) or not nearest(name, records.titles, 0.75)
    return (
        has_encoder
        and is_clear
        and _has_meaning(section.class_names or (), section.codebook)
        and TARGET_TYPES[section.kind].is_exclusive
    )


def guided_targets(
    config: Config, labels: Labels, models: dict[str, TargetPlan], n_free: int
) -> Iterator[Target]:
    """`n_free` counts the documents that have no label, and are not set apart for testing."""
    if PART not in config.features.blocks or config.reduction or n_free < FEWEST_UNLABELLED:
        return
    is_test = labels.is_test or {}
    for target in labels.targets:
        size = sum(not is_test.get(id) for id in labels.values[target.name])
        is_few = size < MOST_LABELS_A_CLASS * len(target.classes)
        has_stack = models[target.name].members and target.type.stack_form == "classes"
        if (
            is_few
            and has_stack
            and _has_meaning(target.classes, config.targets[target.name].codebook)
        ):
            yield target


def codebook_of(
    target: Target, config: Config, extraction: Extraction, reserved: list[str]
) -> Codebook:
    texts = describe_classes(target.classes, config.targets[target.name].codebook)
    return Codebook(target, texts, extraction.settings_of(PART), reserved, config.seed)
