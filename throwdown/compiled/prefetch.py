"""Asking the processor for a record before a kernel needs it.

A match's state is mostly its payoff table, so in a batch the states lie too far apart for the processor to foresee
the next by itself.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from throwdown.compiled.jit import compiled_as

CACHE_LINE = 64
AHEAD = 4
"""How many records ahead to ask."""


@intrinsic
def _prefetch_line(_: Any, record: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        address = builder.gep(builder.bitcast(arguments[0], pointer), [arguments[1]])
        for_reading, every_level, data = flag(0), flag(3), flag(1)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, every_level, data])
        return context.get_dummy_value()

    return numba.void(record, numba.int64), generate


def _prefetch_lines(record: Any, lines: int, start: int = 0) -> None:
    for line in range(lines):
        _prefetch_line(record, start + line * CACHE_LINE)


@compiled_as(_prefetch_lines)
def prefetch(record: Any, lines: int, start: int = 0) -> None:
    """Start to fetch some cache lines of a record, from the byte `start` on. It changes no result."""
