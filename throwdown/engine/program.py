"""Compiled players.

Each is one kernel, `step(match, settings, memory) -> move`, called once a round. `settings` is a record that
it only reads, `memory` a record that starts each match at zero. The same step plays a tournament match, a
training match among hundreds, or a round at a time against a Python player.
"""

import contextlib
import functools
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from throwdown.compiled.jit import COMPILING, kernel, plain_or_compiled
from throwdown.compiled.pointers import argument_records, call_address, kernel_address, record_address
from throwdown.compiled.records import Record
from throwdown.game import referee
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Player
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.game.solving import solved
from throwdown.support.errors import InputError

# The referee stays free of numba; this lets kernels call it all the same.
for _function in vars(referee).values():
    if callable(_function) and not isinstance(_function, type):
        plain_or_compiled(_function)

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
def settle_first(states: list[MatchState], mine: int, theirs: int) -> None:
    """Score a round in an array of one state. From Python, a lone record costs more to pass than most moves do."""
    if not (0 <= mine < states[0].moves and 0 <= theirs < states[0].their_moves):
        raise InputError("a player was told of a move that this game does not have")
    referee.settle(states[0], mine, theirs)


@kernel
def _first_move(handles: list[Handle], states: list[MatchState]) -> int:
    return next_move(handles[0], states[0])


def opening_states(rules: Rules, seeds: Sequence[int]) -> Any:
    """An array of states before the first round, one for each seat's seed."""
    states = np.frombuffer(bytearray(_opening(rules) * len(seeds)), MatchState.dtype)
    states["random_state"] = seeds
    return states


def both_openings(rules: Rules, seeds: Sequence[int]) -> Any:
    """The first side's state, and the other's mirror image."""
    states = np.frombuffer(bytearray(_opening(rules) + _opening(rules.mirrored)), MatchState.dtype)
    states["random_state"] = seeds
    return states


@functools.lru_cache(maxsize=128)
def _opening(rules: Rules) -> bytes:
    state: Any = MatchState.new(**rules.opening(), **solved(rules.game, rules.noise))
    return state.tobytes()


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

    def __getstate__(self) -> dict[str, Any]:
        """A record that is copied by itself has no address, so the array that holds it is copied."""
        return {name: value.base if isinstance(value, np.void) else value for name, value in vars(self).items()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: value[0] if isinstance(value, np.ndarray) else value for name, value in state.items()})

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


class ProgramSeat:
    """Does the job of a `Seat` for a program, with no view to keep up."""

    passed = False

    def __init__(self, entrant: CompiledEntrant, rules: Rules, seed: int) -> None:
        self._rules, self._move = rules, referee.NO_MOVE
        self.program, self._states = entrant.program(rules, seed), opening_states(rules, [seed])
        if COMPILING:
            self._handles = np.array([self.program.addresses()], Handle.dtype)
        else:
            match, settings, memory = argument_records(self.program.step)
            self.program.settings, self.program.memory = settings.twin_of(self.program.settings), memory()
            self._states = [match.twin_of(self._states[0])]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy must not keep the original's addresses, which may be freed."""
        vars(self).update(state)
        if COMPILING:
            self._handles = np.array([self.program.addresses()], Handle.dtype)

    @property
    def fault(self) -> str:
        return describe_illegal(self._move, self._rules)

    def choose(self) -> int:
        if COMPILING:
            self._move = _first_move(self._handles, self._states)  # type: ignore[arg-type]
        else:
            self._move = int(self.program.step(self._states[0], self.program.settings, self.program.memory))
        return self._move

    def tell(self, mine: int, theirs: int) -> None:
        settle_first(self._states, mine, theirs)


def describe_illegal(move: int, rules: Rules) -> str:
    return "threw dynamite with none left" if 0 <= move < rules.moves else f"invalid move: {move}"


class CompiledPlayer(Player):
    """A program as an ordinary player. It plays the very moves that it would in a compiled match."""

    def __init__(self, entrant: CompiledEntrant) -> None:
        self.entrant = entrant

    def start(self) -> None:
        self.seat = ProgramSeat(self.entrant, self.match.rules, self.match.seed)

    def choose(self) -> Move:
        return self.match.rules.game.moves[self.seat.choose()]

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self.seat.tell(int(you), int(them))
