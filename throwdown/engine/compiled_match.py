"""The compiled round, which plays batches of training matches and whole matches between two programs."""

from typing import Any

import numpy as np

from throwdown.compiled.jit import kernel, plain_or_compiled
from throwdown.compiled.records import Bytes
from throwdown.engine.match import AS_THROWN, Figures, final_figures, noise_seed, ruling, seat_seeds
from throwdown.engine.program import CompiledEntrant, Handle, both_openings, next_move
from throwdown.game import referee
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules

LOG_ROWS = 6

plain_or_compiled(ruling)
plain_or_compiled(final_figures)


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
    entrants: tuple[CompiledEntrant, CompiledEntrant], rules: Rules, seed: int, log: Bytes
) -> tuple[Figures, tuple[int, int], bool]:
    """Play a whole match between two programs, or as many rounds as `log` has columns.

    `log` is `LOG_ROWS` rows of zeros, a pair each for the seats' moves as counted, the `ruling` on each, and the moves
    as chosen. Gives the figures, the last two moves as handed in, and whether any move did not count as thrown.
    """
    seeds = seat_seeds(seed)
    programs = entrants[0].program(rules, seeds[0]), entrants[1].program(rules.mirrored, seeds[1])
    handles: Any = np.array([program.addresses() for program in programs], Handle.dtype)
    return _play(handles, both_openings(rules, seeds), noise_seed(seed) if rules.has_chance else 0, log)


@kernel
def _play(
    handles: list[Handle], states: list[MatchState], secret: int, log: Bytes
) -> tuple[Figures, tuple[int, int], bool]:
    state, mirror = states[0], states[1]
    first = second = 0
    any_ruling = False
    while not state.over and state.played < log.shape[1]:
        index, my_sticks, their_sticks = state.played, state.my_sticks, state.their_sticks
        first, second = next_move(handles[0], state), next_move(handles[1], mirror)
        # The first program reads `state`, so the secret is there only while the round is scored.
        state.noise_seed = secret
        play_round(state, mirror, first, second)
        state.noise_seed = 0
        log[0, index], log[1, index] = state.my_last, state.their_last
        log[4, index], log[5, index] = first, second
        if first != state.my_last or second != state.their_last:
            log[2, index], log[3, index] = (
                ruling(state, first, my_sticks, False),
                ruling(state, second, their_sticks, True),
            )
            any_ruling = any_ruling or log[2, index] != AS_THROWN or log[3, index] != AS_THROWN
    return final_figures(state), (first, second), any_ruling
