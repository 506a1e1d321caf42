"""Turning plain functions into kernels."""

import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, event
from numba.core.runtime import rtsys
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
    compiled = numba.njit(function, nogil=True, fastmath=fastmath, error_model="numpy")
    if COMPILING and (source := Path(inspect.getfile(function))).is_file():
        compiled._cache = _KernelCache(function, cache_root() / "kernels" / source_hash(source))
    return compiled


class _KernelCache(caching.FunctionCache):
    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        # numba reads this setting only here; putting it back leaves the user's own kernels alone.
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = users_folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports its whole compiler, and SciPy, which is a third of a short command."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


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
