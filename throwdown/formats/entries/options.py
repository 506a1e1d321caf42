"""How entries are run, and what they may use."""

import os
from dataclasses import dataclass, field

from throwdown.formats.entries.interpreters import OtherPython, find_python
from throwdown.support.errors import InputError, option, require_range

MAX_SECONDS = 1_000_000


@dataclass(frozen=True)
class LoadOptions:
    """How entries are run, and what they may use."""

    in_process: bool = False
    """Run trusted Python 3 entries in this process, with no limits."""
    move_seconds: float = 10.0
    """How long one move may take."""
    match_seconds: float = 300.0
    """How long all the moves of a match may take."""
    memory_mb: int = 2048
    """The resident memory of an entry and its children."""
    python: str | os.PathLike[str] | None = None
    """The interpreter, or virtual environment, for Python 3 entries. It need not have Throwdown."""
    other_python: OtherPython | None = field(init=False, default=None, repr=False)
    """What `python` was found to be."""

    def __post_init__(self) -> None:
        for what, seconds in (("a move", self.move_seconds), ("a match", self.match_seconds)):
            if not 0 < seconds <= MAX_SECONDS:
                raise InputError(
                    f"the time limit for {what} must be above 0 and at most {MAX_SECONDS:,} s, not {seconds:g}"
                )
        require_range("the memory limit in MB", self.memory_mb, 64, 10_000_000)
        if self.python is not None:
            object.__setattr__(self, "other_python", find_python(self.python))
        if self.in_process and self.other_python:
            raise InputError(
                f"{option('in-process')} uses Throwdown's own Python, so it cannot go with {option('python')}"
            )

    @property
    def load_seconds(self) -> float:
        """How long starting up may take: imports are slower than moves."""
        return 3 * self.move_seconds + 5
