"""What a contest's format must supply."""

import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import ClassVar

from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.hosts.adapter import Unpacked
from throwdown.formats.entries.interpreters import OtherPython
from throwdown.formats.entries.options import LoadOptions
from throwdown.formats.entries.source import Source
from throwdown.game.moves import Move
from throwdown.game.player import InvalidMove, Player
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, option

HOSTS = Path(__file__).parent / "hosts" / "languages"
"""The hosts of entries that are not in Python 3."""
SEAT_ADAPTER = "seated.SeatAdapter"
"""For formats whose `load` gives a `Player`."""


class Likeness(IntEnum):
    """How much a file looks like an entry."""

    NONE = 0
    POSSIBLE = 1
    """An entry only if the user names the file."""
    LIKELY = 2
    """An entry unless another one imports it."""
    CERTAIN = 3


@dataclass(frozen=True)
class Launch:
    """How to start an entry, in the folder of its main file."""

    command: tuple[str, ...] = ()
    """Empty for an entry that a fork of the warm Python process loads with `adapter`."""
    environment: dict[str, str] = field(default_factory=dict)
    built: dict[str, bytes] = field(default_factory=dict)
    """Files to put beside the main one."""
    libraries: tuple[str, ...] = ()
    """Python modules worth importing before the fork."""
    adapter: str = SEAT_ADAPTER
    python: str | None = None
    """The warm process's interpreter, if that is not Throwdown's own."""


class Format(ABC):
    name: ClassVar[str]
    language: ClassVar[str]
    moves: ClassVar[int] = 3
    """How many of the five moves its bots know; or 2, for those that cooperate or defect in any game of two moves."""
    home_rules: ClassVar[str] = "classic"
    plays_any_game: ClassVar[bool] = False
    """Whether its bots can play a game from a file."""
    hears_results: ClassVar[bool] = False
    """Whether its bots are called after each round, rather than told of it when asked for the next move."""
    adapter: ClassVar[str] = SEAT_ADAPTER
    """The class in `hosts/` through which the Python host calls its bots."""
    plays: ClassVar[str] = ""
    """What is called in its bots, where that is always the same."""
    has_details: ClassVar[bool] = False
    """Whether its host answers `who`."""

    @abstractmethod
    def likeness(self, source: Source) -> Likeness: ...

    def classes(self, source: Source, entry_files: EntryFiles) -> list[str]:
        """The players that a file holds by name, or `[""]` where the file itself is the player."""
        return [""]

    def author(self, source: Source) -> str:
        return source.author if source.language else ""

    def variant_for(self, source: Source, options: LoadOptions) -> "Format":
        """The format that runs this file, where that depends on more than its language."""
        return self

    def check_rules(self, name: str, rules: Rules) -> None:
        """Raise `InputError` if its bots cannot play this game."""
        if self.moves == 2:
            require_two_moves(f'"{name}"', rules, self.home_rules)
        elif not self.plays_any_game:
            rules.require_classic_moves(f'"{name}" is in the {self.name} format, which')

    def missing_runtime(self, main: str) -> str:
        """What to install before a file of this name can play, or `""`."""
        return ""

    def caveat(self) -> str:
        """What a user should know about how such entries run on this machine, or `""`."""
        return ""

    def interpreter(self, main: str) -> str:
        """The name and version of what runs or compiles a file of this name here."""
        return ""

    def prepare(self, entry_files: EntryFiles, class_name: str) -> Launch:
        """Do what is needed only once, such as compiling. Raises `Forfeit` if that fails."""
        return Launch()

    def under(self, python: OtherPython, launch: Launch) -> Launch:
        """The same launch in the interpreter that `--python` names."""
        return replace(launch, python=python.executable)

    def load(self, entry: Unpacked) -> Player:
        """Load the entry into this process, which is already in its scratch folder."""
        raise InputError(f"{self.name} entries run only in a process of their own")


def declared_moves(rules: Rules) -> tuple[str, ...]:
    """How an export names the game that it plays, and where they differ, its seat."""
    return (*rules.game.names, *([f"seat={rules.seatings[0].seat}"] if not rules.game.is_symmetric else []))


def require_two_moves(subject: str, rules: Rules, instead: str = "dilemma") -> None:
    if rules.game.size != 2:
        raise InputError(f"{subject} plays only games of two moves, not {rules.name}; try {option('rules', instead)}")


def needs(program: str, package: str) -> str:
    """A `missing_runtime` message, unless the program is on PATH."""
    return "" if shutil.which(program) else f"it needs {program}; install it with: apt install {package}"


def cannot_run(entry: Path, trouble: str) -> str:
    """The message of a `RefereeError`."""
    return f"this machine cannot run {entry}, so its match has no result: {trouble}"


def as_classic(mine: Move, theirs: Move) -> Move:
    """Their move as a three-move bot is told it: the classic move that would have had the same outcome."""
    if theirs == Move.DYNAMITE:
        return mine.counter
    return mine.counter.counter if theirs == Move.WATERBOMB else theirs


def require_allowed(move: Move, rules: Rules) -> Move:
    if move >= rules.moves:
        raise InvalidMove(f"{move.name.lower()}, which these rules do not have; try the rules dynamite")
    return move
