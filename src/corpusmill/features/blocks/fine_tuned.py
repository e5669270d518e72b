"""The `fine_tuned` block: the texts themselves, for an encoder that learns from the labels."""

from collections.abc import Iterator

import pyarrow as pa

from corpusmill.config.features import Features
from corpusmill.encoders.chunking import abridged
from corpusmill.encoders.settings import EncoderSettings, as_trainable
from corpusmill.extras import require_fine_tuning
from corpusmill.features.block import Batch, Block, Context, Member, Part, Parts
from corpusmill.features.blocks.embeddings import EmbeddingsBlock

FINE_TUNED = "fine_tuned"


class FineTunedBlock(Block[EncoderSettings]):
    name, evidence = FINE_TUNED, "fine-tuning"
    settings_type = EncoderSettings
    libraries = ("torch", "transformers", *EmbeddingsBlock.libraries)
    parts = {FINE_TUNED: Part("texts")}
    efforts = ("fine_tuned",)
    is_selectable, family = False, None

    def settings(self, study: Context) -> EncoderSettings:
        require_fine_tuning("effort: fine_tuned")
        return as_trainable(EmbeddingsBlock().settings(study))

    def check(self, settings: EncoderSettings) -> None:
        settings.check()

    def extract(self, batch: Batch, settings: EncoderSettings) -> Parts:
        texts = [abridged(text, settings) for text in batch.texts]
        return {FINE_TUNED: pa.array(texts, pa.large_string())}

    def members(self, *, of_classes: bool) -> Iterator[Member]:
        """Its one member has jobs of its own: see `models/fine_tuning/`."""
        return iter(())

    def describe(self, features: Features) -> str:
        """Methods tells of it under each target that has labels to fine-tune on."""
        return ""
