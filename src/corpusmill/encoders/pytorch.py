"""Any encoder that transformers knows, on a GPU where there is one. None of its code is run."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from corpusmill.arrays import HalfArray, IntArray, SingleArray


def best_device() -> Any:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_bfloat16(device: Any) -> bool:
    """In hardware. Emulated, it is slower than single precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    found = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return any(found.get(name) for name in ("avx512_bf16", "amx_bf16"))


def convert_tokenizer(folder: Path) -> Any:
    return transformers.AutoTokenizer.from_pretrained(
        folder, trust_remote_code=False
    ).backend_tokenizer


def load_network(folder: Path) -> Any:
    """In single precision and without dropout."""
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()  # of a head that is left unused
    device = best_device()
    network = transformers.AutoModel.from_pretrained(
        folder,
        dtype=torch.float32,
        trust_remote_code=False,
        # On a processor, the fused attention's gradient takes twice as long.
        attn_implementation="eager" if device.type == "cpu" else None,
    )
    return (network.get_encoder() if network.config.is_encoder_decoder else network).to(device)


def runner(folder: Path, layers: Mapping[str, HalfArray]) -> Callable[[IntArray], SingleArray]:
    network = load_network(folder).requires_grad_(False)
    for name, values in layers.items():
        network.get_parameter(name).copy_(torch.from_numpy(values.astype(np.float32)))

    def run(ids: IntArray) -> SingleArray:
        given = torch.as_tensor(ids, device=network.device)
        return network(given, attention_mask=torch.ones_like(given))[0].cpu().numpy()

    return run
