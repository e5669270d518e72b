"""Turns texts into vectors."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpusmill.arrays import HalfArray, IntArray, SingleArray, unit_vectors
from corpusmill.encoders import files
from corpusmill.encoders.chunking import Chunker
from corpusmill.encoders.settings import EncoderSettings
from corpusmill.io.files import replacing
from corpusmill.progress import track

LIBRARIES = ("onnxruntime", "tokenizers")
_TEXTS_AT_ONCE = 2000
# Enough to keep the processor busy between two reads of a layer's weights.
_TOKENS_A_BATCH = 256


class Encoder:
    """`layers` are fine-tuned weights by name, which stand in for the published ones."""

    def __init__(self, settings: EncoderSettings, layers: Mapping[str, HalfArray] = {}) -> None:
        self._settings = settings
        with settings.loading():
            self._chunker = load_chunker(settings)
            self._run = _runner(settings, layers)

    def encode(self, texts: Sequence[str]) -> SingleArray:
        """Of shape (texts, dimensions). Each is pooled over its chunks, and has unit length."""
        return np.vstack([self._encode(each) for each in _in_turn(texts)])

    def _encode(self, texts: Sequence[str]) -> SingleArray:
        by_text = [self._chunker.chunks(text, self._settings.length) for text in texts]
        chunks = [chunk for own in by_text for chunk in own]
        batches = list(self._batches(chunks))
        # PyTorch has threads of its own.
        threads = 1 if self._settings.network == "transformers" else _allowed_threads()
        with ThreadPoolExecutor(threads) as pool:
            found = pool.map(self._pooled, (np.array([chunks[n] for n in own]) for own in batches))
            sums = np.vstack(list(track(found, "batch", len(batches))))[
                np.argsort(np.concatenate(batches))
            ]
        starts = np.cumsum([0, *map(len, by_text[:-1])])
        return unit_vectors(np.add.reduceat(sums, starts)).astype(np.float32)

    def _batches(self, chunks: Sequence[list[int]]) -> Iterator[list[int]]:
        """Places of chunks of one length. Only our own graph keeps a batch's rows apart exactly."""
        by_length = defaultdict(list)
        for place, chunk in enumerate(chunks):
            by_length[len(chunk)].append(place)
        for length, places in by_length.items():
            size = max(1, _TOKENS_A_BATCH // length * (self._settings.network == "weights"))
            yield from (places[start : start + size] for start in range(0, len(places), size))

    def _pooled(self, ids: IntArray) -> NDArray[Any]:
        """Each chunk counts by its length."""
        states = self._run(ids)
        if self._settings.pooling == "mean":
            return states.sum(axis=1, dtype=float)
        return states[:, 0].astype(float) * ids.shape[1]


def _in_turn(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[start : start + _TEXTS_AT_ONCE] for start in range(0, len(texts), _TEXTS_AT_ONCE))


def _allowed_threads() -> int | None:
    return int(os.environ.get("OMP_NUM_THREADS", "0")) or os.cpu_count()


def load_chunker(settings: EncoderSettings) -> Chunker:
    from tokenizers import Tokenizer

    if (file := settings.folder / files.TOKENIZER).exists():
        return Chunker(Tokenizer.from_file(str(file)), settings)
    from corpusmill.encoders.pytorch import convert_tokenizer

    return Chunker(convert_tokenizer(settings.folder), settings)


def _runner(
    settings: EncoderSettings, layers: Mapping[str, HalfArray]
) -> Callable[[IntArray], SingleArray]:
    """What turns ids of shape (chunks, tokens) into states, with a third axis of dimensions."""
    if settings.network == "weights":
        from corpusmill.encoders.bert import INPUT, Bert

        bert = Bert(settings.folder, layers)
        graph = _session(bert.graph())
        return lambda ids: graph.run(None, {INPUT: bert.embed(ids)})[0]
    if settings.network == "transformers":
        from corpusmill.encoders.pytorch import runner

        return runner(settings.folder, layers)
    network = _session(files.network_file(settings.folder, "onnx"))
    names = [each.name for each in network.get_inputs()]

    def run(ids: IntArray) -> SingleArray:
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return network.run(None, {name: given[name] for name in names})[0]

    return run


def _session(network: Path | bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Threads take a batch each, which scales better, and leaves a vector the same for any number.
    options.intra_op_num_threads = 1
    # The fused operator takes five times as long as the two that it stands for.
    unwanted = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(
        network, options, ["CPUExecutionProvider"], disabled_optimizers=unwanted
    )


@cache
def encoder_of(settings: EncoderSettings) -> Encoder:
    return Encoder(settings)


def encode_texts(
    texts: Sequence[str], settings: EncoderSettings, store: Path | None
) -> SingleArray:
    """Of shape (texts, dimensions). `store` keeps each vector, so that none is computed twice."""
    distinct, vectors = list(dict.fromkeys(texts)) or [""], {}
    edition = _hash("".join([settings.model_dump_json(), *map(version, LIBRARIES)]))[:32]
    names = {text: _hash(text) for text in distinct if store}
    paths = {text: store / edition / name[:2] / name for text, name in names.items() if store}
    for text, path in paths.items():
        with suppress(OSError, ValueError, EOFError):
            vectors[text] = np.load(path)
    for new in track(list(_in_turn([x for x in distinct if x not in vectors])), "part"):
        vectors.update(zip(new, encoder_of(settings).encode(new), strict=True))
        for text in new if store else ():
            with replacing(paths[text]) as partial, partial.open("wb") as file:
                np.save(file, vectors[text])
    return np.array([vectors[text] for text in texts or distinct])[: len(texts)]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
