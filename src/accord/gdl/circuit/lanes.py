"""A Numba type for one row of the circuit: a bit for each of 512 states, held in registers.

Numba will not vectorise a loop over rows that may overlap, so the vectors are explicit. LLVM maps
them to whatever the machine has. Numba's cache does not watch this file: after changing it, touch
kernels.py.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WORDS = 8
LANES = 64 * WORDS

Row = Any
"""It has & | ^ ~ and +, and << and >> by a number. The last three act on each word."""

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WORDS)


class _RowType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="CircuitRow")


_row = _RowType()


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _broadcast(builder: Any, word: Any) -> Any:
    vector = builder.insert_element(ir.Constant(_VECTOR, None), word, ir.IntType(32)(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), WORDS)(None))


def _element(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


def _operator(symbol: Callable[..., Any], second: Any, instruction: str) -> None:
    @type_callable(symbol)
    def typing(context: Any) -> Any:
        return lambda left, right: _row if left == _row else None

    @lower_builtin(symbol, _row, second)
    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        return getattr(builder, instruction)(
            left, right if second == _row else _broadcast(builder, right)
        )


_operator(operator.and_, _row, "and_")
_operator(operator.or_, _row, "or_")
_operator(operator.xor, _row, "xor")
_operator(operator.add, _row, "add")
_operator(operator.lshift, types.Integer, "shl")
_operator(operator.rshift, types.Integer, "lshr")


@type_callable(operator.invert)
def _type_invert(context: Any) -> Any:
    return lambda row: _row if row == _row else None


@lower_builtin(operator.invert, _row)
def _lower_invert(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.not_(arguments[0])


def _primitive(definition: Callable[..., Any]) -> Callable[..., Any]:
    """`intrinsic`, typed as the kernels call it: without the first argument."""
    compiled: Callable[..., Any] = intrinsic(definition)
    return compiled


@_primitive
def splat(typing: Any, word: Any) -> Any:
    """The row in which every word is this one."""
    return _row(types.int64), lambda _, builder, __, arguments: _broadcast(builder, arguments[0])


@_primitive
def get(typing: Any, work: Any, address: Any) -> Any:
    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = _element(context, builder, signature, arguments)
        return builder.load(builder.bitcast(element, _VECTOR.as_pointer()), align=8)

    return _row(work, types.int64), lowering


@_primitive
def put(typing: Any, work: Any, address: Any, row: Any) -> Any:
    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = _element(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(element, _VECTOR.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.void(work, types.int64, _row), lowering


@_primitive
def at(typing: Any, array: Any, index: Any) -> Any:
    """An element of a contiguous array of signed integers, with no check for a negative index."""

    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sext(builder.load(_element(context, builder, signature, arguments)), _WORD)

    return types.int64(array, types.int64), lowering


@_primitive
def store(typing: Any, array: Any, index: Any, word: Any) -> Any:
    """The converse of `at`, for 64-bit elements."""

    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _element(context, builder, signature, arguments))
        return context.get_dummy_value()

    return types.void(array, types.int64, types.int64), lowering


@_primitive
def any_lane(typing: Any, row: Any) -> Any:
    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        differs = builder.icmp_unsigned("!=", arguments[0], ir.Constant(_VECTOR, None))
        flags = ir.IntType(WORDS)
        return builder.icmp_unsigned("!=", builder.bitcast(differs, flags), flags(0))

    return types.boolean(_row), lowering


@_primitive
def count_bits(typing: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@_primitive
def lowest_bit(typing: Any, word: Any) -> Any:
    def lowering(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), lowering
