"""A model's linear layers in 8-bit integers, which processors with VNNI multiply fastest."""

import math
from functools import cache
from typing import Any

import torch
from scipy.linalg import hadamard

_BLOCK = 64
_ROWS_AT_ONCE = 64
"""So that the numbers in between stay in the processor's cache."""
_LARGEST, _ZERO = 127, 128


class Int8Linear(torch.nn.Module):
    """Each row of weights and each token's features have a scale of their own.

    A few features of a language model are far larger than the rest, and would round those to
    nothing. So weights and features are both rotated first, as in QuaRot (Ashkboos and others),
    which spreads the large ones over a block and leaves the products as they are.
    """

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        rounded = torch.empty(linear.weight.shape, dtype=torch.int8)
        self._scales, self._bias = torch.empty(len(rounded)), linear.bias
        self._zeros = torch.zeros(len(rounded), dtype=torch.long)
        for start in range(0, len(rounded), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            weights, scales = _scaled(linear.weight.detach()[rows])
            rounded[rows], self._scales[rows] = weights.round_(), scales.flatten()
        self._weights = torch.ops.onednn.qlinear_prepack(rounded, None)

    def forward(self, features: Any) -> Any:
        scaled, scales = _scaled(features)
        rounded = scaled.add_(_ZERO + 0.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, _ZERO),
            *(self._weights, self._scales, self._zeros, None),
            *(1.0, 0, features.dtype),
            *("none", [], ""),
        ).mul_(scales.to(features.dtype))
        return products if self._bias is None else products.add_(self._bias)


def quantise(module: torch.nn.Module) -> None:
    for name, child in module.named_children():
        if type(child) is torch.nn.Linear:
            setattr(module, name, Int8Linear(child))
        else:
            quantise(child)


def _scaled(rows: Any) -> tuple[Any, Any]:
    """The rows, rotated and scaled to the range of a byte, and the scale of each."""
    size = math.gcd(rows.shape[-1], _BLOCK)
    rotated = (rows.reshape(-1, size) @ _rotation(size, rows.dtype)).view(rows.shape)
    scales = rotated.abs().amax(-1, keepdim=True).float().clamp_(min=1e-20) / _LARGEST
    return rotated.float().div_(scales), scales


@cache
def _rotation(size: int, dtype: Any) -> Any:
    return torch.tensor(hadamard(size) / math.sqrt(size), dtype=dtype)
