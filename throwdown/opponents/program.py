"""Compiled players.

Each is one kernel, `step(match, settings, memory) -> move`, called once a round. `settings` is a record that
it only reads, `memory` a record that starts each match at zero. The same step plays a tournament match, a
training match among hundreds, or a round at a time against a Python player.
"""

import contextlib
import functools
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from numba.extending import register_jitable

from throwdown.compiled.jit import kernel
from throwdown.compiled.pointers import argument_records, call_address, kernel_address, record_address
from throwdown.compiled.records import Record
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.moves import MOVES, Move, Outcome
from throwdown.game.player import Player
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules

# The referee stays free of numba; this lets kernels call it all the same.
for _function in vars(referee).values():
    if callable(_function) and not isinstance(_function, type):
        register_jitable(_function)

Step = Callable[[MatchState, Any, Any], int]


class Handle(Record):
    """The addresses by which a kernel calls a program."""

    step: int
    settings: int
    memory: int


@kernel
def next_move(handle: Handle, match: MatchState) -> int:
    return call_address(handle.step, match, handle.settings, handle.memory)


@kernel
def settle(match: MatchState, mine: int, theirs: int) -> None:
    """The referee, for a match that is a NumPy record."""
    referee.settle(match, mine, theirs)


@functools.cache
def _memory_record(step: Step) -> type[Record]:
    return argument_records(step)[2]


@dataclass
class Program:
    """A compiled player, ready for one match."""

    step: Step
    settings: Any

    def __post_init__(self) -> None:
        self.memory: Any = _memory_record(self.step).new()

    def addresses(self) -> tuple[int, int, int]:
        """The fields of a `Handle`. They are valid while this program is alive."""
        return kernel_address(self.step), record_address(self.settings), record_address(self.memory)


class CompiledEntrant(Entrant):
    @abstractmethod
    def program(self, rules: Rules, seed: int) -> Program:
        """A fresh program. The same seed gives the same one."""

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        yield CompiledPlayer(self)


class CompiledPlayer(Player):
    """A program as an ordinary player. It plays the very moves that it would in a compiled match."""

    def __init__(self, entrant: CompiledEntrant) -> None:
        self.entrant = entrant

    def start(self) -> None:
        self.program = self.entrant.program(self.match.rules, self.match.seed)
        self.state = MatchState.new(**self.match.rules.opening(self.match.seed))

    def choose(self) -> Move:
        return MOVES[self.program.step(self.state, self.program.settings, self.program.memory)]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        settle(self.state, int(you), int(them))
