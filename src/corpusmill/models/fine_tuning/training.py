"""Trains an encoder's upper layers and a head. The constants were chosen on training parts."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.encoders.encoder import load_chunker
from corpusmill.encoders.pytorch import best_device, has_bfloat16, load_network
from corpusmill.encoders.settings import EncoderSettings
from corpusmill.models.fine_tuning.head import Head
from corpusmill.models.predictors import FineTuned
from corpusmill.progress import track
from corpusmill.targets.target_type import Form

# Goes through the steps, to show how far they are.

_BATCH = 32
# Batches are cut from runs of so many shuffled documents, sorted by length, to spare padding.
_SORTED_AT_ONCE = 32 * _BATCH
# Of a longer document, each epoch reads one chunk, drawn at random.
_LONGEST_CHUNK = 256
# A batch of long chunks goes through the layers in parts, to bound the memory.
_TOKENS_AT_ONCE = 2560
# Few documents get more epochs, to see about so many in all.
_FEWEST_EPOCHS, _MOST_EPOCHS, _DOCUMENTS_SEEN = 2, 6, 4000
# The layers' rate is for this width. At 768 it comes to the customary 5e-5.
_RATE, _WIDTH, _RATE_OF_HEAD = 2e-4, 384, 1e-2
_WARM_UP = 0.1


def train_encoder(
    settings: EncoderSettings,
    texts: Sequence[str],
    frozen: FloatArray,
    answers: FloatArray,
    form: Form,
    seed: int,
) -> FineTuned:
    """`frozen` has the texts' vectors, and `answers` the scores of a perfect model."""
    with settings.loading():
        network, chunker = load_network(settings.folder), load_chunker(settings)
    length, device = min(settings.length, _LONGEST_CHUNK), best_device()
    chunks = [list(map(torch.tensor, chunker.chunks(text, length))) for text in texts]
    chance, head = np.random.default_rng(seed), Head(frozen, answers, form, device)
    batches = list(_batches(np.array([len(own[0]) for own in chunks]), chance))
    layers = _unfreeze(network)
    groups = [
        {"params": list(layers.values()), "lr": _RATE * min(1, _WIDTH / frozen.shape[1]) ** 2},
        {"params": head.parameters, "lr": _RATE_OF_HEAD},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: _pace(n, len(batches)))
    print(f"Training on {device.type}, in {'bfloat16' if has_bfloat16(device) else 'float32'}.")
    for rows in track(batches, "batch"):
        drawn = [chunks[row][chance.integers(len(chunks[row]))] for row in rows]
        size = _TOKENS_AT_ONCE // max(map(len, drawn))
        for part in (slice(start, start + size) for start in range(0, len(rows), size)):
            (head.loss(_vectors(network, drawn[part], settings), rows[part]) / _BATCH).backward()
        torch.nn.utils.clip_grad_norm_(layers.values(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    trained = {name: each.detach().half().cpu().numpy() for name, each in layers.items()}
    return FineTuned(settings, trained, *head.as_arrays(), of_labels=form == "labels")


def _batches(lengths: IntArray, chance: np.random.Generator) -> Iterator[IntArray]:
    epochs = int(np.clip(round(_DOCUMENTS_SEEN / len(lengths)), _FEWEST_EPOCHS, _MOST_EPOCHS))
    for _ in range(epochs):
        order = chance.permutation(len(lengths))
        order = order[np.lexsort((lengths[order], np.arange(len(order)) // _SORTED_AT_ONCE))]
        starts = chance.permutation(np.arange(0, len(order), _BATCH))
        yield from (order[start : start + _BATCH] for start in starts)


def _pace(step: int, total: int) -> float:
    """The share of the full rate: up through the warm-up, and then down to nothing."""
    return min(1, (step + 1) / (_WARM_UP * total), (total - step) / ((1 - _WARM_UP) * total))


def _unfreeze(network: Any) -> dict[str, Any]:
    """All layers but the lowest third, whose training would cost a fifth more and gain nothing."""
    layers = max((each for each in network.modules() if type(each) is torch.nn.ModuleList), key=len)
    network.requires_grad_(False)
    layers[len(layers) // 3 :].requires_grad_(True)
    return {name: each for name, each in network.named_parameters() if each.requires_grad}


def _vectors(network: Any, chunks: Sequence[Any], settings: EncoderSettings) -> Any:
    device = network.device
    ids, mask = (
        torch.nn.utils.rnn.pad_sequence(each, batch_first=True).to(device)
        for each in (chunks, list(map(torch.ones_like, chunks)))
    )
    with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
        states = network(ids, attention_mask=mask)[0].float()
    pooled = (states * mask[..., None]).sum(dim=1) if settings.pooling == "mean" else states[:, 0]
    return functional.normalize(pooled, dim=1)
