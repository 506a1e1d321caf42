"""An entry's time limits, and the time that it has used."""

import time
from collections.abc import Callable

from throwdown.formats.options import LoadOptions

# The longest single wait. However long the job is suspended during one, the entry is charged no more than this.
_SLICE_SECONDS = 0.02


class OutOfTime(Exception):
    """The message names the limit, as in "the 10 s limit for a move"."""


class Clock:
    """It runs only while the referee waits for this entry, and the referee waits for one entry at a time."""

    def __init__(self, options: LoadOptions) -> None:
        self._options = options
        self._match_seconds_left = options.match_seconds

    def await_loading(self, done: Callable[[float], object]) -> None:
        """`done` waits for at most the seconds that it is given, and says whether the entry has answered."""
        if wait_for(done, self._options.load_seconds) is None:
            raise OutOfTime(f"the {self._options.load_seconds:g} s limit for loading")

    def await_move(self, done: Callable[[float], object]) -> None:
        move_seconds, left = self._options.move_seconds, self._match_seconds_left
        if (used := wait_for(done, min(move_seconds, left))) is None:
            limit, what = (self._options.match_seconds, "match") if left < move_seconds else (move_seconds, "move")
            raise OutOfTime(f"the {limit:g} s limit for a {what}")
        self._match_seconds_left -= used


def wait_for(done: Callable[[float], object], seconds: float) -> float | None:
    """How long it took, leaving out any time for which this process was suspended; None if too long."""
    used = 0.0
    while used < seconds:
        began, allowed = time.monotonic(), min(_SLICE_SECONDS, seconds - used + 1e-6)
        finished = done(allowed)
        used += min(time.monotonic() - began, allowed)
        if finished:
            return used
    return None
