"""Where networks run, and in what precision."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import torch


@cache
def device() -> Any:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_precision() -> AbstractContextManager[None]:
    """bfloat16 where the hardware has it, as it is slower elsewhere."""
    manager: AbstractContextManager[None] = torch.autocast(
        device().type, torch.bfloat16, enabled=_has_bfloat16()
    )
    return manager


def working_dtype() -> Any:
    """What products are computed in just now. A large tensor that is kept in it is not copied."""
    kind = device().type
    return torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else torch.float


@cache
def _has_bfloat16() -> bool:
    if device().type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # Older releases of PyTorch cannot say.
    can_say = hasattr(torch.cpu, "get_capabilities")
    return can_say and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
