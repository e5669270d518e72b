"""Turns texts into vectors."""

import hashlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from corpusmill.encoders import files
from corpusmill.encoders.settings import EncoderSettings
from corpusmill.errors import UserError
from corpusmill.io.files import replacing

T = TypeVar("T")
Vector = NDArray[np.float32]

LIBRARIES = ("onnxruntime", "tokenizers")
# More than nearly any text needs.
_CHARACTERS_A_TOKEN = 8


class Encoder:
    def __init__(self, settings: EncoderSettings) -> None:
        from tokenizers import Tokenizer, set_max_threads

        set_max_threads(1)
        self._settings = settings
        try:
            self._tokenizer = Tokenizer.from_file(str(settings.folder / files.TOKENIZER)).compile()
            self._run = _runner(settings)
        except Exception as error:  # each library has errors of its own
            raise UserError(
                f"The encoder in {settings.folder} cannot be loaded ({type(error).__name__}).\n"
                "If its files are damaged, get them again. Or name another in "
                "features.embeddings.model."
            ) from None
        *self._opening, self._closing = self._ids(settings.prefix.strip())
        self._room = max(settings.length - len(self._opening) - 1, 1)

    def encode(self, text: str) -> Vector:
        """Pooled over its chunks, each by its length, and brought to unit length."""
        total = np.zeros(1)
        for chunk in self._chunks(text):
            states = self._run([*self._opening, *chunk, self._closing])
            is_mean = self._settings.pooling == "mean"
            total = total + (
                states.sum(axis=0, dtype=float) if is_mean else len(states) * states[0]
            )
        return (total / np.linalg.norm(total)).astype(np.float32)

    def _chunks(self, text: str) -> list[list[int]]:
        """All of them, or as many as `max_tokens` allows, spread evenly from start to end."""
        budget, room = self._settings.max_tokens, self._room
        most, width = budget and budget // self._settings.length, room * _CHARACTERS_A_TOKEN
        if most and len(text) > most * width:  # too long to be worth cutting into tokens
            starts = _spread(range(0, len(text) - width + 1, width), most)
            return [self._ids(text[start : start + width])[1:-1][:room] for start in starts]
        ids = self._ids(text)[1:-1]
        chunks = [ids[start : start + room] for start in range(0, max(len(ids), 1), room)]
        return _spread(chunks, most) if most else chunks

    def _ids(self, text: str) -> list[int]:
        """With the tokens that open and close a text."""
        return self._tokenizer.encode(text, padding=None, truncation=None).ids


def _spread(items: Sequence[T], most: int) -> list[T]:
    """The first item of each of so many equal parts."""
    count = min(most, len(items))
    return [items[part * len(items) // count] for part in range(count)]


def _runner(settings: EncoderSettings) -> Callable[[list[int]], NDArray[np.float32]]:
    """What gives a chunk's states, of shape (tokens, dimensions)."""
    if settings.network == "weights":
        from corpusmill.encoders.bert import INPUT, Bert

        bert = Bert(settings.folder)
        layers = _session(bert.graph(settings.precision))
        return lambda ids: layers.run(None, {INPUT: bert.embed(ids)})[0][0]
    network = _session(files.network_file(settings.folder, "onnx"))
    names = [each.name for each in network.get_inputs()]

    def run(ids: list[int]) -> NDArray[np.float32]:
        given = {
            "input_ids": ids,
            "attention_mask": [1] * len(ids),
            "token_type_ids": [0] * len(ids),
        }
        return network.run(None, {name: np.array([given[name]]) for name in names})[0][0]

    return run


def _session(network: Path | bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Threads take a text each, which scales better, and leaves a vector the same for any number.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])


@cache
def encoder_of(settings: EncoderSettings) -> Encoder:
    return Encoder(settings)


def encode_texts(texts: Sequence[str], settings: EncoderSettings, store: Path | None) -> Vector:
    """Of shape (texts, dimensions). `store` keeps each vector, so that none is computed twice."""
    encoder, distinct = encoder_of(settings), list(dict.fromkeys(texts)) or [""]
    edition = "".join([settings.model_dump_json(), *map(version, LIBRARIES)])

    def remembered(text: str) -> Vector:
        if store is None:
            return encoder.encode(text)
        name = _hash(text)
        path = store / _hash(edition)[:32] / name[:2] / name
        with suppress(OSError, ValueError, EOFError):
            return np.load(path)
        vector = encoder.encode(text)
        with replacing(path) as partial, partial.open("wb") as file:
            np.save(file, vector)
        return vector

    with ThreadPoolExecutor(int(os.environ.get("OMP_NUM_THREADS", "0")) or os.cpu_count()) as pool:
        vectors = np.array(list(pool.map(remembered, distinct)))
    places = {text: place for place, text in enumerate(distinct)}
    return vectors[[places[text] for text in texts]]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
