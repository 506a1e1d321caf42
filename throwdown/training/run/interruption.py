"""Stopping a run with Ctrl-C."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the training in a folder. A single run has saved a checkpoint, at `steps`."""

    def __init__(self, folder: Path, steps: int | None = None) -> None:
        super().__init__(folder, steps)
        self.folder, self.steps = folder, steps


@contextlib.contextmanager
def on_first_interrupt(action: Callable[[], None]) -> Iterator[None]:
    """A second Ctrl-C stops at once, as usual."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        action()

    previous = signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
