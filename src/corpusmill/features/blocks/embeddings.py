"""The `embeddings` block: a sentence model's vector for each document, on ONNX Runtime."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusmill.arrays import FloatArray
from corpusmill.config.features import Features
from corpusmill.config.section import Section
from corpusmill.errors import UserError
from corpusmill.extras import require_extra
from corpusmill.features.block import Batch, Block, Context, Part, Parts
from corpusmill.io.files import replacing

# The length that sentence models are trained on; they do worse on longer input.
CHUNK_TOKENS = 256
_NETWORKS = ("onnx/model.onnx", "model.onnx")


class Embeddings(Section):
    model: str = "Xenova/all-MiniLM-L6-v2"


class _Settings(Section):
    model: str
    # A hash of that model's files, so that other vectors are never taken for its own.
    digest: str


class EmbeddingsBlock(Block[_Settings]):
    name = "embeddings"
    section, settings_type = Embeddings, _Settings
    libraries = ("onnxruntime", "tokenizers")
    parts = {"embeddings": Part("vectors")}
    is_slow, minutes = True, 30
    is_content, is_selectable = True, False
    evidence, family = "text", None

    def paths(self, features: Features) -> list[Path]:
        return [Path(features.section(Embeddings).model).expanduser()]

    def settings(self, study: Context) -> _Settings:
        model = study.features.section(Embeddings).model
        return _Settings(model=model, digest=encoder_of(model).digest)

    def check(self, settings: _Settings) -> None:
        if encoder_of(settings.model).digest != settings.digest:
            raise UserError(
                f"The embedding model {settings.model} has changed since this model was saved.\n"
                "Restore its files, or run the study again."
            )

    def extract(self, batch: Batch, settings: _Settings) -> Parts:
        return {"embeddings": embed_texts(batch.texts, settings.model, batch.store)}

    def describe(self, features: Features) -> str:
        return f"a sentence embedding ({features.section(Embeddings).model})"


@cache
def model_folder(model: str) -> Path:
    """A local folder, or a model of the Hugging Face hub, which is downloaded once."""
    require_extra("embeddings", "onnxruntime", "tokenizers", "huggingface_hub")
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _download(model)
    if not (folder / "tokenizer.json").exists() or not any(
        (folder / n).exists() for n in _NETWORKS
    ):
        raise UserError(
            f'features.embeddings.model is "{model}", which lacks tokenizer.json or model.onnx.\n'
            "Name a model that is exported to ONNX, such as Xenova/all-MiniLM-L6-v2."
        )
    return folder


def _download(model: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        files = [
            cached
            if isinstance(cached := try_to_load_from_cache(model, name), str)
            else hf_hub_download(model, name)
            for name in ("tokenizer.json", _NETWORKS[0])
        ]
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise UserError(
            f'features.embeddings.model is "{model}", which is no folder here and could not be '
            f"downloaded ({type(error).__name__}).\nCheck the connection, and name a model that "
            "is exported to ONNX, such as Xenova/all-MiniLM-L6-v2."
        ) from None
    return Path(files[0]).parent


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer_file = folder / "tokenizer.json"
        self._network = next(folder / name for name in _NETWORKS if (folder / name).exists())

    @cached_property
    def digest(self) -> str:
        with self._network.open("rb") as file:
            network = hashlib.file_digest(file, "sha256")
        network.update(self._tokenizer_file.read_bytes())
        return network.hexdigest()[:32]

    @cached_property
    def edition(self) -> str:
        """The digest, with the versions of the libraries, which can change a vector a little."""
        return "-".join([self.digest, *map(version, EmbeddingsBlock.libraries)])

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer, set_max_threads

        set_max_threads(1)
        return Tokenizer.from_file(str(self._tokenizer_file)).compile()

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0"))
        return onnxruntime.InferenceSession(self._network, options, ["CPUExecutionProvider"])

    def embed(self, text: str) -> FloatArray:
        """The mean over all tokens of all chunks, at unit length."""
        opening, *ids, closing = self._tokenizer.encode(text, padding=None, truncation=None).ids
        room = CHUNK_TOKENS - 2
        chunks = (ids[start : start + room] for start in range(0, max(len(ids), 1), room))
        total = sum(self._token_sum([opening, *chunk, closing]) for chunk in chunks)
        return total / np.linalg.norm(total)

    def _token_sum(self, ids: list[int]) -> FloatArray:
        given = {
            "input_ids": ids,
            "attention_mask": [1] * len(ids),
            "token_type_ids": [0] * len(ids),
        }
        inputs = {each.name: np.array([given[each.name]]) for each in self._session.get_inputs()}
        return self._session.run(None, inputs)[0][0].sum(axis=0, dtype=float)


@cache
def encoder_of(model: str) -> Encoder:
    return Encoder(model_folder(model))


def embed_texts(texts: Sequence[str], model: str, store: Path | None) -> NDArray[Any]:
    """Vectors of shape (texts, dimensions). `store` keeps them, so none is computed twice."""
    encoder = encoder_of(model)
    return np.array([_remembered(text, encoder, store) for text in ("", *texts)])[1:]


def _remembered(text: str, encoder: Encoder, store: Path | None) -> NDArray[np.float32]:
    if store is None:
        return encoder.embed(text).astype(np.float32)
    name = hashlib.sha256(text.encode()).hexdigest()
    path = store / encoder.edition / name[:2] / name
    with suppress(OSError, ValueError, EOFError):
        return np.load(path)
    vector = encoder.embed(text).astype(np.float32)
    with replacing(path) as partial, partial.open("wb") as file:
        np.save(file, vector)
    return vector
