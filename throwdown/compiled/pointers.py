"""Calling a kernel by its address, so that one compiled loop can play any bot.

A typed list of functions would do the same, but it is compiled anew in every process, which costs seconds.
"""

import functools
from collections.abc import Callable
from typing import Any, get_type_hints

import numba
from llvmlite import ir
from numba.extending import intrinsic


def argument_records(step: Callable[..., int]) -> list[Any]:
    """The Record classes that a kernel's arguments are annotated with."""
    hints = get_type_hints(getattr(step, "py_func", step))
    return [hint for name, hint in hints.items() if name != "return"]


@functools.cache
def kernel_address(step: Any) -> int:
    """Compile a kernel that takes three records and returns an int, and give its entry point."""
    signature = numba.int64(*(numba.from_dtype(record.dtype) for record in argument_records(step)))
    return numba.types.CompileResultWAP(step.get_compile_result(signature)).address


def record_address(record: Any) -> int:
    """Valid only while the caller holds on to the record."""
    return record.base.ctypes.data


@intrinsic
def call_address(_: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    """Inside a kernel, call `kernel_address(...)` with three records, each given as itself or by address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = ir.IntType(8).as_pointer()
        function = builder.inttoptr(arguments[0], ir.FunctionType(ir.IntType(64), [pointer] * 3).as_pointer())
        records = [
            builder.inttoptr(value, pointer) if isinstance(value.type, ir.IntType) else builder.bitcast(value, pointer)
            for value in arguments[1:]
        ]
        return builder.call(function, records)

    return numba.int64(address, first, second, third), generate
