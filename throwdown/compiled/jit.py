"""Turning plain functions into kernels."""

import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import overload

from throwdown.compiled.cache import cache_root, source_hash

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILING = not numba.config.DISABLE_JIT


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL and check no bounds."""
    return _compile(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered, so that its loops run on vector units."""
    return _compile(function, fastmath=True)


def compiled_as(loops: Callable[..., Any]) -> Callable[[Function], Function]:
    """For a function in array operations, which are quick uncompiled: the loops that kernels run in its place."""

    def declare(function: Function) -> Function:
        overload(function, jit_options={"fastmath": True}, strict=False)(lambda *_: loops)
        return function

    return declare


def _compile(function: Function, fastmath: bool) -> Function:
    source = Path(inspect.getfile(function))
    cached = source.is_file()
    # numba reads this setting while decorating; putting it back leaves the user's own kernels alone.
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_root() / "kernels" / source_hash(source)) if cached else ""
    try:
        return numba.njit(function, cache=cached, nogil=True, fastmath=fastmath, error_model="numpy")
    finally:
        numba.config.CACHE_DIR = users_folder


class _CompileNotice(event.Listener):
    """Explains the pause, once a process."""

    given = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.given and compilation.data["dispatcher"].py_func.__module__.startswith("throwdown."):
            self.given = True
            logging.getLogger("throwdown").info("Compiling; later runs start at once.")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
