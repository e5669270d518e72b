"""All that decides a text's vector."""

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from corpusmill.config.section import Section
from corpusmill.encoders import files
from corpusmill.encoders.catalogue import KNOWN, Precision
from corpusmill.errors import UserError

# For a model that does not give its own. Sentence models do worse on longer input.
_USUAL_LENGTH, _LONGEST = 256, 512


class EncoderSettings(Section):
    model: str
    # The hub's commit; None for a folder.
    revision: str | None = None
    # Its own weights, run in int8; or its ONNX file, run as it is.
    network: files.Network
    # A hash of the network and the tokenizer, so that other vectors are never taken for its own.
    digest: str
    precision: Precision
    pooling: Literal["mean", "first"]
    prefix: str
    # The tokens of one chunk, and of all that is read of a text.
    length: PositiveInt
    max_tokens: PositiveInt | None = None

    @property
    def folder(self) -> Path:
        return files.model_folder(self.model, self.revision, self.network)

    def check(self) -> None:
        if _digest(self.folder, self.network) != self.digest:
            raise UserError(
                f"The encoder {self.model} has changed since this model was saved.\n"
                "Restore its files, or run the study again."
            )


def settle_encoder(model: str, prefix: str | None, max_tokens: int) -> EncoderSettings:
    """With the pooling, prefix and length that the model's own files give."""
    folder = files.model_folder(model)
    network = files.network_in(folder)
    assert network
    pooling = files.read_settings(folder / files.POOLING)
    is_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
    length = files.read_settings(folder / files.LENGTH).get("max_seq_length") or _USUAL_LENGTH
    positions = files.read_settings(folder / files.CONFIG).get("max_position_embeddings", _LONGEST)
    return EncoderSettings(
        model=model,
        revision=None if Path(model).expanduser().is_dir() else folder.name,
        network=network,
        digest=_digest(folder, network),
        precision=KNOWN[model].precision if model in KNOWN else "int8_blocks",
        pooling="first" if is_first else "mean",
        prefix=_own_prefix(model, folder) if prefix is None else prefix,
        length=min(length, positions, _LONGEST, max_tokens),
        max_tokens=max_tokens,
    )


def _own_prefix(model: str, folder: Path) -> str:
    """E5 names its prefix only in its model card."""
    given = files.read_settings(folder / files.PROMPTS)
    prefix = (given.get("prompts") or {}).get(given.get("default_prompt_name"), "")
    return prefix or "query: " * ("e5" in Path(model).name.lower().split("-"))


def _digest(folder: Path, network: files.Network) -> str:
    with files.network_file(folder, network).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update((folder / files.TOKENIZER).read_bytes())
    return digest.hexdigest()[:32]
