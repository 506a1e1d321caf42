"""Worker processes on this machine.

`multiprocessing` would run the user's script again in each worker, give up on every task when one worker
dies, and leave its workers behind after `kill -9`.
"""

import contextlib
import logging
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from throwdown.parallel.pool import ATTEMPTS, pack, workers_keep_dying
from throwdown.parallel.worker import GRACE_SECONDS, receive, send, serve

_START = f"""
import gc, sys
gc.set_threshold(50_000)
sys.path[:] = sys.argv[1:]
from {serve.__module__} import serve
serve()
gc.freeze()
"""


class LocalPool:
    def __init__(self, function: Callable[[Any], Any], workers: int, delay: float = 0) -> None:
        self._jobs: queue.SimpleQueue[tuple[bytes, Future[Any]] | None] = queue.SimpleQueue()
        self._closed = threading.Event()
        packed = pack(function)
        self._workers = [_Worker(packed) for _ in range(workers)]
        for worker in self._workers:
            threading.Thread(target=self._drive, args=(worker, delay), daemon=True).start()

    @property
    def size(self) -> int:
        return sum(worker.on_duty for worker in self._workers)

    def submit(self, task: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((pack(task), future))
        return future

    def close(self) -> None:
        self._closed.set()
        for worker in self._workers:
            self._jobs.put(None)
            worker.dismiss()
        for worker in self._workers:
            worker.reap(GRACE_SECONDS)

    def _drive(self, worker: "_Worker", delay: float) -> None:
        if self._closed.wait(delay):
            return
        # A worker that fails to start tries again for its first task, which is where the failure is reported.
        with contextlib.suppress(Exception):
            worker.start()
        worker.on_duty = True
        for task, future in iter(self._jobs.get, None):
            try:
                future.set_result(worker.run(task))
            except Exception as error:
                future.set_exception(error)


class _Worker:
    """One process at a time: when it is lost, another takes its place."""

    def __init__(self, function: bytes) -> None:
        self.on_duty = False
        self._function = function
        self._process: Any = None
        self._loaded = self._dismissed = False
        self._lock = threading.Lock()

    def start(self) -> None:
        self.reap(0)
        with self._lock:
            if self._dismissed:
                raise CancelledError
            # In a session of its own it misses the terminal's Ctrl-C, so it is interrupted just once.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        self._ask(self._function)
        self._loaded = True

    def run(self, task: bytes) -> Any:
        for _ in range(ATTEMPTS):
            try:
                if not self._loaded:
                    self.start()
                return self._ask(task)
            except _Lost:
                self._loaded = False
                if not self._dismissed:
                    logging.getLogger("throwdown").info("A worker was lost; another takes over its work.")
        raise workers_keep_dying()

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
        if self._process:
            if not self._loaded:
                self._process.kill()
            with contextlib.suppress(OSError):
                self._process.stdin.close()

    def reap(self, patience: float) -> None:
        if process := self._process:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(patience)
            process.kill()
            # Leaving the block closes its pipes and waits for it.
            with contextlib.suppress(OSError), process:
                pass

    def _ask(self, message: bytes) -> Any:
        try:
            send(self._process.stdin, message)
            answer = receive(self._process.stdout)
        except (EOFError, OSError, ValueError) as error:
            raise _Lost from error
        result, failure = pickle.loads(answer)
        if failure:
            raise failure
        return result


class _Lost(Exception):
    pass
