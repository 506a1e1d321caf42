"""A match between two compiled players, inside one kernel."""

from typing import Any

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes
from throwdown.game import referee
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.opponents.program import CompiledEntrant, Handle, describe_illegal, next_move, opening_states


def play_programs(
    entrants: tuple[CompiledEntrant, CompiledEntrant], rules: Rules, seeds: tuple[int, int], moves: Bytes
) -> tuple[MatchState, list[str]]:
    """Play until the match ends or `moves` is full. Gives the first seat's state, and why each might have forfeited."""
    programs = entrants[0].program(rules, seeds[0]), entrants[1].program(rules, seeds[1])
    handles: Any = np.array([program.addresses() for program in programs], Handle.dtype)
    states = opening_states(rules, seeds)
    faults = [describe_illegal(move, rules) for move in _play(handles, states, moves)]
    return MatchState(**dict(zip(states.dtype.names, states.item(0), strict=True))), faults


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
