"""Turning plain functions into kernels."""

import contextlib
import functools
import gc
import inspect
import logging
import math
import pickle
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching, event, registry
from numba.core.runtime import rtsys
from numba.extending import overload, register_jitable

from throwdown.compiled.cache import PACKAGE, cache_root, source_hash
from throwdown.compiled.callee import CALLEE_OPTIONS, WITHOUT_ALLOCATION, Callee

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILING = not numba.config.DISABLE_JIT
SECONDS_BETWEEN_NOTICES = 3


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels release the GIL and check no bounds."""
    return _compile(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered, so that its loops run on vector units."""
    return _compile(function, fastmath=True)


def elementwise_kernel(function: Function) -> Function:
    """A `vector_kernel` for loops with no sum across their turns, which vectorise without reordering any arithmetic.

    Use it for what accumulates over a match. Fused multiply-adds round differently, and WebAssembly has none, so
    under `vector_kernel` such state drifts apart between an agent and its exports.
    """
    return kernel(function)


def plain_or_compiled(function: Function) -> Function:
    """Leave a function as plain Python, and let kernels call it too."""
    return register_jitable(**CALLEE_OPTIONS)(function)


def compiled_as(loops: Callable[..., Any]) -> Callable[[Function], Function]:
    """For a function in array operations, which are quick uncompiled: the loops that kernels run in its place."""

    def declare(function: Function) -> Function:
        overload(function, jit_options={"fastmath": True, **CALLEE_OPTIONS}, strict=False)(lambda *_: loops)
        return function

    return declare


def is_uncompiled(function: Any) -> bool:
    """Whether a kernel's first call would have to compile it, and would then leave it in the cache."""
    cache = getattr(function, "_cache", None)
    return isinstance(cache, _KernelCache) and not function.overloads and not cache._cache_file._load_index()


def _compile(function: Function, fastmath: bool) -> Function:
    if not COMPILING:
        return function
    source = Path(inspect.getfile(function))
    options = {"nopython": True, "nogil": True, "fastmath": fastmath, "error_model": "numpy"}
    # A user's kernel may allocate, or use anything else that numba offers; and users add their bots to the zoo.
    is_own = source.is_relative_to(PACKAGE) and source.parent.name != "zoo"
    compiled: Any = (
        _OwnKernel(function, targetoptions=options | WITHOUT_ALLOCATION)
        if is_own
        else registry.CPUDispatcher(function, targetoptions=options)
    )
    if source.is_file():
        # numba raises this when it finds no folder that it can write to.
        with contextlib.suppress(RuntimeError):
            compiled._cache = _KernelCache(function, cache_root() / "kernels" / source_hash(source))
    return compiled


class _OwnKernel(registry.CPUDispatcher):
    @functools.cached_property
    def _callee(self) -> Any:
        return Callee(self.py_func, self.targetoptions)

    @property
    def _numba_type_(self) -> Any:
        """What other kernels call."""
        return numba.types.Dispatcher(self._callee)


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
    """Explains the pause, and then now and again shows that it is going on."""

    def __init__(self) -> None:
        self.done, self.last_notice = 0, -math.inf

    def on_start(self, compilation: event.Event) -> None:
        module = compilation.data["dispatcher"].py_func.__module__
        if not module.startswith("throwdown.") or time.monotonic() - self.last_notice < SECONDS_BETWEEN_NOTICES:
            return
        part = module.split(".")[1]
        progress = f"Compiling {part}; {self.done} functions so far."
        logging.getLogger("throwdown").info(
            progress if self.last_notice > -math.inf else "Compiling; later runs start at once."
        )
        self.last_notice = time.monotonic()

    def on_end(self, compilation: event.Event) -> None:
        self.done += 1


class _CollectorPause(event.Listener):
    """Compiling makes millions of objects that last, and searching them for garbage takes a sixth of its time."""

    def on_start(self, compilation: event.Event) -> None:
        compilation.data["was_collecting"] = gc.isenabled()
        gc.disable()

    def on_end(self, compilation: event.Event) -> None:
        if compilation.data["was_collecting"]:
            gc.enable()


event.register("numba:compile", _CompileNotice())
event.register("numba:compile", _CollectorPause())
