"""An entry's time limits, and the time that it has used."""

import time
from collections.abc import Callable

from throwdown.formats.entries.options import LoadOptions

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
        if (used := wait_for(done, left if left < move_seconds else move_seconds)) is not None:
            self._match_seconds_left = left - used
        elif left < move_seconds:
            limit = self._options.match_seconds
            # By this a tournament tells an entry that hung from one that is only slow.
            hung = ", most of it on one move" if left > limit / 2 else ""
            raise OutOfTime(f"the {limit:g} s limit for a match{hung}")
        else:
            raise OutOfTime(f"the {move_seconds:g} s limit for a move")


def wait_for(done: Callable[[float], object], seconds: float) -> float | None:
    """How long it took, leaving out any time for which this process was suspended; None if too long."""
    used = 0.0
    while used < seconds:
        # Without `min`, whose calls add up over thousands of quick moves.
        allowed = _SLICE_SECONDS if seconds - used > _SLICE_SECONDS else seconds - used + 1e-6
        began = time.monotonic()
        finished = done(allowed)
        took = time.monotonic() - began
        used += took if took < allowed else allowed
        if finished:
            return used
    return None
