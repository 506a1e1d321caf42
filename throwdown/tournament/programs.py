"""Compiled players in a match: two of them inside one kernel, or one beside a Python player.

These kernels take arrays of records, since passing a lone NumPy record costs more than most bots' moves.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes
from throwdown.game import referee
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.program import CompiledEntrant, Handle, Program, next_move


class ProgramSeat:
    """Does the job of a `Seat`, with no view to keep up."""

    def __init__(self, entrant: CompiledEntrant, rules: Rules, seed: int) -> None:
        self._rules, self._move = rules, referee.NO_MOVE
        self._program = entrant.program(rules, seed)
        self._handles, self._states = _lay_out([self._program], rules, [seed])

    @property
    def fault(self) -> str:
        return _fault(self._move, self._rules)

    def choose(self) -> int:
        self._move = _choose(self._handles, self._states)
        return self._move

    def tell(self, mine: int, theirs: int) -> None:
        _tell(self._states, mine, theirs)


def play_programs(
    entrants: tuple[CompiledEntrant, CompiledEntrant], rules: Rules, seeds: tuple[int, int], moves: Bytes
) -> tuple[MatchState, list[str]]:
    """Play until the match ends or `moves` is full. Gives the first seat's state, and why each might have forfeited."""
    programs = entrants[0].program(rules, seeds[0]), entrants[1].program(rules, seeds[1])
    handles, states = _lay_out(programs, rules, seeds)
    faults = [_fault(move, rules) for move in _play(handles, states, moves)]
    return MatchState(**dict(zip(states.dtype.names, states.item(0), strict=True))), faults


def _lay_out(programs: Sequence[Program], rules: Rules, seeds: Sequence[int]) -> tuple[Any, Any]:
    states = np.frombuffer(bytearray(_opening(rules) * len(seeds)), MatchState.dtype)
    states["random_state"] = seeds
    return np.array([program.addresses() for program in programs], Handle.dtype), states


@functools.lru_cache(maxsize=16)
def _opening(rules: Rules) -> bytes:
    state: Any = MatchState.new(**rules.opening())
    return state.tobytes()


def _fault(last_move: int, rules: Rules) -> str:
    return "threw dynamite with none left" if 0 <= last_move < rules.moves else f"invalid move: {last_move}"


@kernel
def _choose(handles: list[Handle], states: list[MatchState]) -> int:
    return next_move(handles[0], states[0])


@kernel
def _tell(states: list[MatchState], mine: int, theirs: int) -> None:
    referee.settle(states[0], mine, theirs)


@kernel
def _play(handles: list[Handle], states: list[MatchState], moves: Bytes) -> tuple[int, int]:
    """Gives the last two moves as they were handed in."""
    state, mirror = states[0], states[1]
    first = second = 0
    while not state.over and state.played < moves.shape[1]:
        index = state.played
        first, second = next_move(handles[0], state), next_move(handles[1], mirror)
        referee.score_round(state, first, second)
        referee.score_round(mirror, second, first)
        moves[0, index], moves[1, index] = state.my_last, state.their_last
    return first, second
