"""Kernels: functions that Numba compiles. Numba itself is imported when the first one is called.

What takes time to compile is NumPy inside a kernel: each function, array expression and slice
assignment is compiled too, for up to two seconds. So a kernel is best written as plain loops, with
its caller making the arrays.
"""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from operator import attrgetter
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])


before_compiling: list[Callable[[bool], None]] = []
"""Each is called when a kernel is not in the cache, with whether there is a cache to keep it."""


def compiled(
    *, allocates: bool = True, inner: bool = False, **options: Any
) -> Callable[[_Function], _Function]:
    """Numba's `njit(cache=True)`, with its options. Two more shorten the compiling.

    Unless it `allocates`, a kernel and its inner functions count no references, and so can make
    no array or list. An `inner` function is compiled only for other kernels to call.
    """
    if not inner:
        options["_nrt"] = allocates

    def decorate(function: _Function) -> _Function:
        return cast(_Function, _Kernel(function, inner, options))

    return decorate


class _Kernel:
    """Stands for Numba's dispatcher, both in Python and in the kernels that call this one."""

    def __init__(self, function: Callable[..., Any], inner: bool, options: dict[str, Any]) -> None:
        self._function, self._inner, self._options = function, inner, options
        update_wrapper(self, function)

    # No Python runs between the caller and Numba, since a GDL game calls a kernel for each move.
    __call__: Any = property(attrgetter("_entry"))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._dispatcher, name)

    @cached_property
    def _entry(self) -> Any:
        return self._function if self._inner else self._dispatcher

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        from accord.core.kernel_cache import cache_for

        options = {"no_cpython_wrapper": self._inner, "no_cfunc_wrapper": True, **self._options}
        dispatcher: Any = numba.njit(**options)(self._function)
        if not self._inner:
            dispatcher._cache = cache_for(self._function, _announce)
        return dispatcher


def _announce(is_kept: bool) -> None:
    for listener in before_compiling:
        listener(is_kept)
