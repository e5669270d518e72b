"""All that decides a text's vector."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from corpusmill.config.section import Section
from corpusmill.encoders import files
from corpusmill.errors import UserError

# For a model that does not give its own. Sentence models do worse on longer input.
_USUAL_LENGTH, _LONGEST = 256, 512


class EncoderSettings(Section):
    model: str
    # The hub's commit; None for a folder.
    revision: str | None = None
    # A BERT's own weights, run in int8; its ONNX file, run as it is; or any model, on PyTorch.
    network: files.Network
    # A hash of the network and the tokenizer, so that other vectors are never taken for its own.
    digest: str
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

    @contextmanager
    def loading(self) -> Iterator[None]:
        folder = self.folder
        try:
            yield
        except Exception as error:  # each library has errors of its own
            raise UserError(
                f"The encoder in {folder} cannot be loaded ({type(error).__name__}).\n"
                "If its files are damaged, get them again. Or name another in "
                "features.embeddings.model."
            ) from None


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
        pooling="first" if is_first else "mean",
        prefix=_own_prefix(model, folder) if prefix is None else prefix,
        length=min(length, positions, _LONGEST, max_tokens),
        max_tokens=max_tokens,
    )


def as_trainable(frozen: EncoderSettings) -> EncoderSettings:
    """An ONNX file cannot be trained, so it gives way to the model's own weights."""
    if frozen.network != "onnx":
        return frozen
    folder = files.model_folder(frozen.model, frozen.revision, "transformers")
    digest = _digest(folder, "transformers")
    return frozen.model_copy(update={"network": "transformers", "digest": digest})


def _own_prefix(model: str, folder: Path) -> str:
    """E5 names its prefix only in its model card."""
    given = files.read_settings(folder / files.PROMPTS)
    prefix = (given.get("prompts") or {}).get(given.get("default_prompt_name"), "")
    return prefix or "query: " * ("e5" in Path(model).name.lower().split("-"))


def _digest(folder: Path, network: files.Network) -> str:
    with files.network_file(folder, network).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    if (tokenizer := folder / files.TOKENIZER).exists():
        digest.update(tokenizer.read_bytes())
    return digest.hexdigest()[:32]
