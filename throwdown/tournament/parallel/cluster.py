"""A Ray cluster. Its nodes need Throwdown installed, and none of the caller's files."""

import atexit
import logging
import pickle
import socket
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from throwdown.support.errors import InputError
from throwdown.support.extras import import_extra
from throwdown.tournament.parallel.pool import ATTEMPTS, pack, workers_keep_dying

CONNECT_SECONDS = 5

# On a node: the function of each pool that this process has worked for.
_functions: dict[str, Any] = {}


class RayPool:
    """Tasks, not actors, so that the work of a lost node can move to the others."""

    def __init__(self, function: Callable[[Any], Any], address: str) -> None:
        ray: Any = import_extra("ray", "ray", "--ray")
        packed = pack(function)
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

    def submit(self, task: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._attempt(pack(task), future, ATTEMPTS)
        return future

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for reference in list(self._unfinished):
            self._ray.cancel(reference)
        if self._connected_here:
            self._ray.shutdown()

    def _attempt(self, task: bytes, future: Future[Any], attempts_left: int) -> None:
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
                threading.Thread(target=self._attempt, args=(task, future, attempts_left - 1), daemon=True).start()

        try:
            with self._lock:
                if self._closed:
                    return
                # In a list, the function is fetched only by a process that lacks it.
                reference = self._run.remote(self._key, [self._function], task)
                self._unfinished.add(reference)
            reference.future().add_done_callback(relay)
        except Exception as error:
            future.set_exception(error)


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
