"""A Ray cluster. Its nodes need Throwdown installed, and none of the caller's files."""

import atexit
import contextlib
import logging
import pickle
import socket
import sys
import threading
import types
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from throwdown.parallel.pool import ATTEMPTS, pack, workers_keep_dying
from throwdown.support.errors import InputError, option
from throwdown.support.extras import import_extra
from throwdown.support.own_modules import is_own_module

CONNECT_SECONDS = 5

# On a node: the function of each pool that this process has worked for.
_functions: dict[str, Any] = {}


class RayPool:
    """Tasks, not actors, so that the work of a lost node can move to the others."""

    def __init__(self, function: Callable[[Any], Any], address: str) -> None:
        ray: Any = import_extra("ray", "ray", option("ray"))
        self._own_modules = _own_modules()
        packed = self._pack(function)
        self._ray = ray
        self._connected_here = not ray.is_initialized()
        if self._connected_here:
            _connect(ray, address)
        self.size = max(1, int(ray.cluster_resources().get("CPU", 0)))
        self._key, self._function = uuid.uuid4().hex, ray.put(packed)
        # With any retries allowed, Ray retries without end a task that its memory monitor kills. So we count them.
        self._run = ray.remote(num_cpus=1, max_retries=0)(_run)
        errors = ray.exceptions
        self._losses = (
            errors.WorkerCrashedError,
            errors.OutOfMemoryError,
            errors.NodeDiedError,
            errors.LocalRayletDiedError,
            errors.ObjectLostError,
        )
        self._closed, self._lock = False, threading.Lock()
        self._unfinished: set[Any] = set()

    def has_gpus(self) -> bool:
        return self._ray.cluster_resources().get("GPU", 0) > 0

    def submit(self, task: Any, needs_gpu: bool = False) -> Future[Any]:
        if needs_gpu and not self.has_gpus():
            # Ray would wait for one without end.
            raise InputError("no node of the Ray cluster has a GPU; try device: cpu")
        future: Future[Any] = Future()
        self._attempt(self._pack(task), needs_gpu, future, ATTEMPTS)
        return future

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for reference in list(self._unfinished):
            self._ray.cancel(reference)
        if self._connected_here:
            self._ray.shutdown()

    def _pack(self, value: Any) -> bytes:
        """With what it uses of the user's own modules. If that cannot be pickled, the nodes must have them."""
        import cloudpickle

        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [module for module in self._own_modules if module.__name__ not in registered]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            with contextlib.suppress(InputError):
                return pack(value)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
        return pack(value)

    def _attempt(self, task: bytes, needs_gpu: bool, future: Future[Any], attempts_left: int) -> None:
        def relay(finished: Future[Any]) -> None:
            self._unfinished.discard(reference)
            if (error := finished.exception()) is None:
                future.set_result(finished.result())
            elif not isinstance(error, self._losses):
                future.set_exception(getattr(error, "cause", error))
            elif attempts_left == 1:
                future.set_exception(workers_keep_dying())
            else:
                # Not from Ray's own thread, which submitting may have to wait for.
                again = task, needs_gpu, future, attempts_left - 1
                threading.Thread(target=self._attempt, args=again, daemon=True).start()

        try:
            with self._lock:
                if self._closed:
                    return
                run = self._run.options(num_gpus=1) if needs_gpu else self._run
                # In a list, the function is fetched only by a process that lacks it.
                reference = run.remote(self._key, [self._function], task)
                self._unfinished.add(reference)
            reference.future().add_done_callback(relay)
        except Exception as error:
            future.set_exception(error)


def _own_modules() -> list[types.ModuleType]:
    loaded = {name: vars(module) for name, module in sys.modules.copy().items() if type(module) is types.ModuleType}
    return [
        sys.modules[name]
        for name, contents in loaded.items()
        if contents.get("__name__") == name and is_own_module(name, contents.get("__file__"))
    ]


def _connect(ray: Any, address: str) -> None:
    try:
        if address != "auto":
            # Ray itself would keep trying for many minutes.
            socket.create_connection(_host_and_port(address), CONNECT_SECONDS).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, ImportError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise InputError(f'cannot use the Ray cluster at "{address}": {error}') from error


def _host_and_port(address: str) -> tuple[str, int]:
    parts = urlsplit(address if "://" in address else f"//{address}")
    if not parts.hostname or not parts.port:
        raise ValueError("give HOST:PORT, as `ray start` prints it")
    return parts.hostname, parts.port


def _run(key: str, function: list[Any], task: bytes) -> Any:
    if key not in _functions:
        import ray

        _functions[key] = pickle.loads(ray.get(function[0]))
        if hasattr(_functions[key], "close"):
            atexit.register(_functions[key].close)
    return _functions[key](pickle.loads(task))
