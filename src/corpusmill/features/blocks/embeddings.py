"""The `embeddings` block: a pretrained encoder's vector for each document."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from corpusmill.config.features import Features
from corpusmill.config.section import Section
from corpusmill.encoders.catalogue import default_encoder
from corpusmill.encoders.encoder import LIBRARIES, encode_texts
from corpusmill.encoders.settings import EncoderSettings, settle_encoder
from corpusmill.features.block import Batch, Block, Context, Member, Part, Parts


class Embeddings(Section):
    model: str = "auto"
    prefix: str | None = None
    max_tokens: int = Field(1024, ge=16)


class EmbeddingsBlock(Block[EncoderSettings]):
    name, version = "embeddings", 2
    section, settings_type = Embeddings, EncoderSettings
    libraries = LIBRARIES
    parts = {"embeddings": Part("vectors")}
    is_slow, minutes, threads = True, 30, 4
    efforts = ("pretrained", "fine_tuned")
    is_content, is_selectable = True, False
    family = None

    def paths(self, features: Features) -> list[Path]:
        model = features.section(Embeddings).model
        return [] if model == "auto" else [Path(model).expanduser()]

    def spelled_out(self, study: Context) -> Section:
        own = study.features.section(Embeddings)
        if own.model != "auto":
            return own
        return own.model_copy(
            update={"model": default_encoder(is_english=study.outline.is_english)}
        )

    def settings(self, study: Context) -> EncoderSettings:
        own = study.features.section(Embeddings)
        return settle_encoder(own.model, own.prefix, own.max_tokens)

    def check(self, settings: EncoderSettings) -> None:
        settings.check()

    def extract(self, batch: Batch, settings: EncoderSettings) -> Parts:
        return {"embeddings": encode_texts(batch.texts, settings, batch.store)}

    def members(self, *, of_classes: bool) -> Iterator[Member]:
        yield Member("embeddings", ["embeddings"], "kernel", {"alpha": [1.0]})

    def describe(self, features: Features) -> str:
        own = features.section(Embeddings)
        return f"the frozen encoder {own.model} (on up to {own.max_tokens:,} tokens)"
