"""A private random stream for code that draws from the global generators."""

import random
import threading
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

_Result = TypeVar("_Result")
_GLOBALS = threading.RLock()
_legacy: Any = np.random


class Isolation:
    """Runs calls on its own `random` and `np.random` states, and without their warnings."""

    def __init__(self, seed: int) -> None:
        self._python = random.Random(seed).getstate()
        self._numpy = np.random.PCG64(seed)

    def run(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        with _GLOBALS, warnings.catch_warnings(action="ignore"):
            python, numpy = random.getstate(), _legacy.get_bit_generator()
            numpy_state = _legacy.get_state(legacy=False)
            random.setstate(self._python)
            _legacy.set_bit_generator(self._numpy)
            try:
                return function(*arguments)
            finally:
                self._python = random.getstate()
                random.setstate(python)
                _legacy.set_bit_generator(numpy)
                if numpy_state["has_gauss"]:  # The one thing that swapping generators loses.
                    _legacy.set_state(numpy_state)
