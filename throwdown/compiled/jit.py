"""Turning plain functions into kernels."""

import contextlib
import inspect
import logging
import pickle
import zlib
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
        # numba raises this when it finds no folder that it can write to.
        with contextlib.suppress(RuntimeError):
            compiled._cache = _KernelCache(function, cache_root() / "kernels" / source_hash(source))
    return compiled


class _KernelCache(caching.FunctionCache):
    """numba's cache in our folder. A file that is damaged or cannot be written costs only a compilation."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        # numba reads this setting only here; putting it back leaves the user's own kernels alone.
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = users_folder
        # The folder's name already stands for the source, so neither the file's path nor its date matters.
        self._cache_file = _CheckedFiles(str(folder), self._impl.filename_base, source_stamp=None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports its whole compiler, and SciPy, which is a third of a short command."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, data: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, data)


class _CheckedFiles(caching.IndexDataCacheFile):
    """Ends each pickle with a checksum, because damaged machine code would load and then crash."""

    def _dump(self, value: Any) -> bytes:
        pickled = super()._dump(value)
        return pickled + zlib.crc32(pickled).to_bytes(4)

    def _load_index(self) -> dict[Any, str]:
        try:
            return super()._load_index()
        except Exception:  # Unpickling damaged bytes can raise anything.
            return {}

    def _load_data(self, name: str) -> Any:
        stored = Path(self._data_path(name)).read_bytes()
        return pickle.loads(stored) if stored[:-4] and zlib.crc32(stored[:-4]).to_bytes(4) == stored[-4:] else None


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
