"""A worker process. It reads a pickled function and then tasks from stdin, and answers on stdout."""

import contextlib
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import IO, Any

from throwdown.parallel.pool import pack

GRACE_SECONDS = 3.0
"""How long a worker has to save its work and tidy up once its parent has gone."""


def send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    try:
        return pickle.load(pipe)
    except pickle.UnpicklingError as error:
        raise EOFError from error


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a task reads or prints stays out of the conversation.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    function: Any = None

    def load(sent: Any) -> None:
        nonlocal function
        function = sent

    with contextlib.suppress(KeyboardInterrupt):
        threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
        while True:
            answer = _attempt(function or load, inbox.get())
            # If the parent has gone, the listener is about to say so.
            with contextlib.suppress(BrokenPipeError):
                send(answers, answer)
    if hasattr(function, "close"):
        function.close()
    with contextlib.suppress(BrokenPipeError):
        answers.close()


def _attempt(function: Callable[[Any], Any], task: bytes) -> bytes:
    """A pickled (result, error)."""
    try:
        return pack((function(pickle.loads(task)), None))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        try:
            pickle.loads(answer := pack((None, error)))
        except Exception:
            return pack((None, RuntimeError(error.__notes__[-1])))
        return answer


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, so no worker outlives it."""
    with contextlib.suppress(EOFError):
        while True:
            inbox.put(receive(requests))
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(GRACE_SECONDS)
    sys.stderr.flush()
    os._exit(1)
