"""What the Python host needs of a format: an adapter between an entry's functions and the referee's letters."""

from __future__ import annotations

import reprlib
import traceback
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PASS = "-"


class Unplayable(Exception):
    """The entry cannot go on. The message is the whole reason, and needs no traceback."""


@dataclass(frozen=True)
class Unpacked:
    """An entry in its scratch folder, about to be loaded for one match."""

    path: Path
    traced_as: str
    """The file that tracebacks and debuggers should take it for."""
    class_name: str
    seed: int
    opponent: str
    setup: dict[str, Any]
    """What `entries/protocol.py` tells a host of the match."""

    def letters(self, own: str) -> str:
        """Those that it may answer with: its format's `own`, unless it has declared a game from a file."""
        return own if self.setup["game"]["has_classic_moves"] else self.setup["game"]["letters"]


class Adapter(ABC):
    """Making one loads the entry."""

    plays = ""
    """The function or class that was chosen from the file."""

    def __init__(self, entry: Unpacked) -> None:
        self.warnings: dict[str, str] = {}
        """What its own contest would have refused, by the kind of fault."""

    @abstractmethod
    def choose(self) -> str:
        """A move's letter, `PASS`, or `invalid(answer)`."""

    @abstractmethod
    def hear(self, mine: str, theirs: str, scores: str) -> None: ...

    def details(self) -> dict[str, str]:
        return {f"warning {kind}": text for kind, text in self.warnings.items()}


def invalid(answer: object) -> str:
    return f"?{reprlib.repr(answer)}"


def letter_among(letters: str, answer: object) -> str:
    return str(answer) if isinstance(answer, str) and answer in tuple(letters) else invalid(answer)


def describe_error(error: BaseException) -> str:
    """One line that names the error, then the end of its traceback."""
    if isinstance(error, Unplayable):
        return str(error)
    frames = traceback.format_tb(error.__traceback__)[-10:]
    return f"{type(error).__name__}: {error}\n{''.join(frames)}".rstrip()
