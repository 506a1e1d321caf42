"""Bots that run in the server's own process share its working folder and its modules, so they take turns."""

import contextlib
import threading
from collections.abc import Iterator

from throwdown.support.errors import InputError
from throwdown.tournament.play.interactive import LiveMatch

PATIENCE_SECONDS = 3.0


class Turns:
    """A lock that knows which match holds it, so that a page can say whom it waits for."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.holder: LiveMatch | None = None

    @contextlib.contextmanager
    def taken_by(self, match: LiveMatch) -> Iterator[None]:
        with self._lock:
            self.holder = match
            try:
                yield
            finally:
                self.holder = None

    @contextlib.contextmanager
    def briefly(self) -> Iterator[None]:
        """A turn for a request, which must not wait for ever on a bot that hangs."""
        while not self._lock.acquire(timeout=PATIENCE_SECONDS):
            if holder := self.holder:
                raise InputError(
                    f'"{holder.names[holder.awaited]}" has not answered, and with --in-process your bots take turns; '
                    "if it hangs, restart the server without that"
                )
        try:
            yield
        finally:
            self._lock.release()
