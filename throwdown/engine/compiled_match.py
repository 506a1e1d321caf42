"""The compiled round, which plays batches of training matches and whole matches between two programs."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes
from throwdown.engine.match import noise_seed, ruling, seat_seeds
from throwdown.engine.program import CompiledEntrant, Handle, describe_illegal, next_move, opening_states
from throwdown.game import referee
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules

register_jitable(ruling)


@kernel
def play_round(state: MatchState, mirror: MatchState, mine: int, theirs: int) -> None:
    """Score a round in `state`, and bring the other seat's `mirror` into line."""
    referee.score_round(state, mine, theirs)
    # Copying is quicker than scoring the round again, and leaves the mirror's payoff table out of the cache.
    mirror.played, mirror.pot, mirror.over = state.played, state.pot, state.over
    mirror.my_last, mirror.their_last, mirror.last_outcome = state.their_last, state.my_last, -state.last_outcome
    mirror.my_score, mirror.their_score = state.their_score, state.my_score
    mirror.my_wins, mirror.their_wins = state.their_wins, state.my_wins
    mirror.my_sticks, mirror.their_sticks = state.their_sticks, state.my_sticks
    mirror.i_forfeited, mirror.they_forfeited = state.they_forfeited, state.i_forfeited


def play_programs(
    entrants: tuple[CompiledEntrant, CompiledEntrant], rules: Rules, seed: int, moves: Bytes, rulings: Bytes
) -> tuple[MatchState, list[str | None]]:
    """Play until the match ends or `moves` is full. Gives the first seat's state, and why each forfeited, if it did.

    `moves` and `rulings` get a row for each seat: its moves as counted, and the `ruling` on each.
    """
    seeds = seat_seeds(seed)
    programs = entrants[0].program(rules, seeds[0]), entrants[1].program(rules, seeds[1])
    handles: Any = np.array([program.addresses() for program in programs], Handle.dtype)
    states = opening_states(rules, seeds)
    if rules.noise:
        states["noise_seed"][0] = noise_seed(seed)
    handed_in = _play(handles, states, moves, rulings)
    state = MatchState(**dict(zip(states.dtype.names, states.item(0), strict=True)))
    forfeits = state.i_forfeited, state.they_forfeited
    return state, [
        describe_illegal(move, rules) if lost else None for move, lost in zip(handed_in, forfeits, strict=True)
    ]


@kernel
def _play(handles: list[Handle], states: list[MatchState], moves: Bytes, rulings: Bytes) -> tuple[int, int]:
    """Gives the last two moves as they were handed in."""
    state, mirror = states[0], states[1]
    first = second = 0
    while not state.over and state.played < moves.shape[1]:
        index = state.played
        first, second = next_move(handles[0], state), next_move(handles[1], mirror)
        rulings[0, index] = ruling(state, first, state.my_sticks)
        rulings[1, index] = ruling(state, second, state.their_sticks)
        play_round(state, mirror, first, second)
        moves[0, index], moves[1, index] = state.my_last, state.their_last
    return first, second
