"""The processor's prefetch instruction, for compiled code."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

_FOR_READING, _KEEP_IN_ALL_CACHES, _AS_DATA = 0, 3, 1


def _define(_typing_context: Any, _address: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        integer, pointer = ir.IntType(32), cgutils.voidptr_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, integer, integer, integer])
        instruction = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        manner = map(integer, (_FOR_READING, _KEEP_IN_ALL_CACHES, _AS_DATA))
        builder.call(instruction, [builder.inttoptr(arguments[0], pointer), *manner])

    return numba.void(numba.intp), generate


prefetch = intrinsic(_define)
"""Start loading the cache line at an address. It changes no result, and no address is an error."""
