"""Finds an encoder's files: in a folder, or on the Hugging Face hub, from which they come once."""

import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

from corpusmill.encoders.catalogue import KNOWN
from corpusmill.errors import UserError
from corpusmill.extras import require_fine_tuning

Network = Literal["weights", "onnx", "transformers"]

TOKENIZER, CONFIG, WEIGHTS = "tokenizer.json", "config.json", "model.safetensors"
_NETWORK_FILES: dict[Network, list[str]] = {
    "weights": [WEIGHTS],
    "onnx": ["onnx/model.onnx", "model.onnx"],
    "transformers": [WEIGHTS, "pytorch_model.bin"],
}
# Where sentence-transformers notes a model's pooling, length and prefix.
POOLING, LENGTH, PROMPTS = (
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
)
# What transformers makes a tokenizer from, for a model without tokenizer.json.
_OLDER_TOKENIZERS = (
    *("tokenizer_config.json", "vocab.txt", "vocab.json", "merges.txt"),
    *("spm.model", "spiece.model", "sentencepiece.bpe.model"),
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
    paths = [folder / name for name in _NETWORK_FILES[network]]
    return next(filter(Path.exists, paths), paths[0])


def network_in(folder: Path) -> Network | None:
    return next((each for each in _usable(folder) if network_file(folder, each).exists()), None)


def _usable(folder: Path) -> list[Network]:
    """The fastest first. Only transformers can make a tokenizer from other files."""
    if not (folder / TOKENIZER).exists():
        return ["transformers"]
    return (
        ["weights", "onnx", "transformers"] if _is_plain_bert(folder) else ["onnx", "transformers"]
    )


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
        fix = "set effort to pretrained" if network == "transformers" else "set that to auto"
        wanted = WEIGHTS if network == "transformers" else f"{WEIGHTS} or onnx/model.onnx"
        raise UserError(
            f"The encoder {model} lacks {wanted if (folder / TOKENIZER).exists() else TOKENIZER}.\n"
            f"Name another in features.embeddings.model, or {fix}."
        )
    if (network or network_in(folder)) == "transformers":
        require_fine_tuning(f"The encoder {model}")
    return folder


def _is_whole(folder: Path, network: Network | None) -> bool:
    network = network or network_in(folder)
    return network in _usable(folder) and bool(network and network_file(folder, network).exists())


def _cached(model: str, revision: str | None, network: Network | None) -> Path | None:
    """The network is downloaded last, so if it is there, nothing more is asked of the hub."""
    from huggingface_hub import try_to_load_from_cache

    for name in (TOKENIZER, CONFIG):
        with suppress(ValueError):  # no name of a model
            found = try_to_load_from_cache(model, name, revision=revision)
            if isinstance(found, str) and _is_whole(Path(found).parent, network):
                return Path(found).parent
    return None


def _download(model: str, revision: str | None, network: Network | None) -> Path:
    from huggingface_hub import hf_hub_download, model_info

    def fetch(name: str) -> Path:
        # Asked for by its commit instead, it could not be found again without a connection.
        return Path(hf_hub_download(model, name, revision=revision))

    size = f" ({KNOWN[model].megabytes} MB)" if model in KNOWN else ""
    try:
        listing = model_info(model, revision=revision)
        offered = {each.rfilename for each in listing.siblings}
        print(f"Downloading the encoder {model}{size}, once.", file=sys.stderr)
        older = () if TOKENIZER in offered else _OLDER_TOKENIZERS
        small = (TOKENIZER, CONFIG, POOLING, LENGTH, PROMPTS, *older)
        first, *_ = [fetch(name) for name in small if name in offered]
        folder = first.parent
        for each in [network] if network else _usable(folder):
            if name := next((name for name in _NETWORK_FILES[each] if name in offered), None):
                if each == "transformers":
                    require_fine_tuning(f"The encoder {model}")
                fetch(name)
                break
    except UserError:
        raise
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        is_refused = getattr(getattr(error, "response", None), "status_code", 0) in (401, 403, 404)
        cause, fix = (
            ("huggingface.co offers no model of that name", "Check its name")
            if is_refused
            else (
                f"could not be downloaded ({type(error).__name__})",
                "Check the connection to huggingface.co",
            )
        )
        raise UserError(
            f"The encoder {model}{size} is no folder here, and {cause}.\n"
            f"{fix}, and run again. {_OTHER_WAYS}"
        ) from None
    return folder
