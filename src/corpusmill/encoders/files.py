"""Finds an encoder's files: in a folder, or on the Hugging Face hub, from which they come once."""

import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

from corpusmill.encoders.catalogue import KNOWN
from corpusmill.errors import UserError

Network = Literal["weights", "onnx"]

TOKENIZER, CONFIG, WEIGHTS = "tokenizer.json", "config.json", "model.safetensors"
ONNX_FILES = ("onnx/model.onnx", "model.onnx")
# Where sentence-transformers notes a model's pooling, length and prefix.
POOLING, LENGTH, PROMPTS = (
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
)
_OTHER_WAYS = "Or name a folder in features.embeddings.model, or set effort to counts."


def read_settings(path: Path) -> dict[str, Any]:
    """One of a model's JSON files; empty if it has no such file."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise UserError(
            f"{path} is damaged.\nDelete the model's folder, and get it again."
        ) from None


def network_file(folder: Path, network: Network) -> Path:
    paths = [folder / name for name in (ONNX_FILES if network == "onnx" else [WEIGHTS])]
    return next(filter(Path.exists, paths), paths[0])


def network_in(folder: Path) -> Network | None:
    return next((each for each in _usable(folder) if network_file(folder, each).exists()), None)


def _usable(folder: Path) -> list[Network]:
    """A BERT's own weights come first, since the graph that is built from them is faster."""
    return ["weights", "onnx"] if _is_plain_bert(folder) else ["onnx"]


def _is_plain_bert(folder: Path) -> bool:
    config = read_settings(folder / CONFIG)
    wanted = {"model_type": "bert", "hidden_act": "gelu", "position_embedding_type": "absolute"}
    return "model_type" in config and all(
        config.get(key, own) == own for key, own in wanted.items()
    )


@cache
def model_folder(model: str, revision: str | None = None, network: Network | None = None) -> Path:
    """It has the tokenizer, and the `network` or else any that can be run."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        revision = revision or (KNOWN[model].revision if model in KNOWN else None)
        folder = _cached(model, revision, network) or _download(model, revision, network)
    if not _is_whole(folder, network):
        raise UserError(
            f"The encoder {model} lacks {TOKENIZER}, or has neither {ONNX_FILES[0]} nor a BERT's "
            f"{WEIGHTS}.\nName another in features.embeddings.model, or set that to auto."
        )
    return folder


def _is_whole(folder: Path, network: Network | None) -> bool:
    network = network or network_in(folder)
    return bool(
        network and network_file(folder, network).exists() and (folder / TOKENIZER).exists()
    )


def _cached(model: str, revision: str | None, network: Network | None) -> Path | None:
    """The network is downloaded last, so if it is there, nothing more is asked of the hub."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # no name of a model
        found = try_to_load_from_cache(model, TOKENIZER, revision=revision)
        if isinstance(found, str) and _is_whole(Path(found).parent, network):
            return Path(found).parent
    return None


def _download(model: str, revision: str | None, network: Network | None) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    size = f" ({KNOWN[model].megabytes} MB)" if model in KNOWN else ""
    try:
        folder = Path(hf_hub_download(model, TOKENIZER, revision=revision)).parent
        print(f"Downloading the encoder {model}{size}, once.", file=sys.stderr)
        for name in (CONFIG, POOLING, LENGTH, PROMPTS):
            # Every model of the catalogue has the first three, and means nothing without them.
            with suppress(*[EntryNotFoundError] * (model not in KNOWN or name == PROMPTS)):
                hf_hub_download(model, name, revision=folder.name)
        for each in [network] if network else _usable(folder):
            name = WEIGHTS if each == "weights" else ONNX_FILES[0]
            with suppress(*[EntryNotFoundError] * (model not in KNOWN)):
                hf_hub_download(model, name, revision=folder.name)
                break
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise UserError(
            f"The encoder {model}{size} is no folder here, and could not be downloaded from "
            f"huggingface.co ({type(error).__name__}).\nCheck its name and the connection, and run "
            f"again. {_OTHER_WAYS}"
        ) from None
    return folder
