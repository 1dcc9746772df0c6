"""Eight 64-bit words as one value in compiled code.

LLVM vectorises only long loops by itself, and most sets of rows are a few words long. It turns
these values into whatever vector instructions the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from .primitives import primitive

LANES = 8
_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


def _define(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
    lower_builtin(operation, _lanes, _lanes)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


for _operation in (operator.and_, operator.or_, operator.xor, operator.add, operator.mul):
    _define(_operation, _operation.__name__)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type = signature.args[0]
    assert (array_type.ndim, array_type.layout, array_type.dtype) == (1, "C", types.int64)
    array = context.make_array(array_type)(context, builder, values[0])
    if context.enable_boundscheck:
        for index in (values[1], builder.add(values[1], _WORD(LANES - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [values[1]]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, lanes: Any) -> Any:
    signature = ir.FunctionType(result, [_VECTOR])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}i64")
    return builder.call(function, [lanes])


def _load(_: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=8)

    return _lanes(array, types.int64), generate


def _store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return types.void(array, types.int64, _lanes), generate


def _spread(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.int64), generate


def _popcounts(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "ctpop", _VECTOR, values[0])

    return _lanes(_lanes), generate


def _add_up(_: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "vector.reduce.add", _WORD, values[0])

    return types.int64(_lanes), generate


#: `array[start : start + LANES]`, read and written.
load: Callable[[np.ndarray, int], Any] = primitive(_load)
store: Callable[[np.ndarray, int, Any], None] = primitive(_store)
#: One word in every lane.
spread: Callable[[int], Any] = primitive(_spread)
#: Each lane's number of set bits.
popcounts: Callable[[Any], Any] = primitive(_popcounts)
add_up: Callable[[Any], int] = primitive(_add_up)
