"""Inexact history matching: every earlier moment has a say, by how much its recent past was like the present's.

One stray move ends an exact repeat, and here only weakens it. Rounds with dynamite or water are left out.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel, vector_kernel
from throwdown.compiled.records import Floats, Record
from throwdown.predictors.plan import (
    MAX_REACH,
    MAX_SIMILARITIES,
    MINE,
    MY_MOVE,
    STREAMS,
    THEIR_MOVE,
    THEIR_STEPS,
    THEIRS,
    GuessPlan,
)
from throwdown.predictors.repeats import add_follower, stream_symbols
from throwdown.predictors.symbols import ABSENT, NO_ANCHOR, ONE, TINY, ZERO, Past

HISTORY = MAX_REACH + 1
# Keeps a weight's eighth power clear of subnormal numbers.
LEAST_LIKENESS = np.float32(0.01)


class SimilarityState(Record):
    rounds: int
    newest: int
    streams: Annotated[Floats, STREAMS, 2 * HISTORY]
    """Newest first, from `newest`. The ring is stored twice over, so that any run of it is one slice."""
    agreement: Annotated[Floats, MAX_SIMILARITIES, MAX_REACH]
    """By lag: a decayed count of the rounds whose symbol equalled the one that many rounds before."""
    weights: Annotated[Floats, MAX_REACH]


@kernel
def weigh_followers(plan: GuessPlan, state: SimilarityState, past: Past, counts: Floats) -> None:
    """Take in the last round, and count what each side did after moments like the present."""
    theirs, mine = past.latest[THEIR_MOVE], past.latest[MY_MOVE]
    if theirs == ABSENT or mine == ABSENT:
        return
    their_previous, my_previous = int(state.streams[THEIRS, state.newest]), int(state.streams[MINE, state.newest])
    symbols = stream_symbols(past.game, int(theirs), int(mine), their_previous, my_previous)
    newest = state.newest = (state.newest - 1) % HISTORY
    for stream in range(STREAMS):
        state.streams[stream, newest] = state.streams[stream, newest + HISTORY] = symbols[stream]
    for index in range(plan.n_similarities):
        search = plan.similarities[index]
        agreement = state.agreement[index, : min(state.rounds, search.reach)]
        best = _compare(agreement, state.streams[search.stream, newest:], np.float32(search.decay))
        first = THEIR_STEPS if search.stream >= THEIR_STEPS else THEIRS
        weights = state.weights[: len(agreement)]
        _weigh(agreement, best, weights)
        for side in range(2):
            source, anchor = search.source + side, symbols[side] if first == THEIR_STEPS else NO_ANCHOR
            for move in range(past.game.n_moves):
                counts[move, source] = 0
            for follower in range(3 if first == THEIR_STEPS else past.game.seen):
                weight = _weight_of(weights, state.streams[first + side, newest:], np.float32(follower))
                add_follower(past.game, counts, source, anchor, follower, float(weight))
    state.rounds += 1


@vector_kernel
def _compare(agreement: Floats, symbols: Floats, decay: np.float32) -> np.float32:
    best, now, earlier = TINY, symbols[0], symbols[1:]
    for lag in range(len(agreement)):
        agreement[lag] = decay * agreement[lag] + max(TINY, ONE - abs(earlier[lag] - now))
        best = max(best, agreement[lag])
    return best


@vector_kernel
def _weigh(agreement: Floats, best: np.float32, weights: Floats) -> None:
    scale = ONE / best
    for lag in range(len(agreement)):
        likeness = max(LEAST_LIKENESS, agreement[lag] * scale)
        squared = likeness * likeness
        weights[lag] = (squared * squared) * (squared * squared)


@vector_kernel
def _weight_of(weights: Floats, followers: Floats, follower: np.float32) -> np.float32:
    """The total weight of the moments that were followed by this symbol."""
    total = ZERO
    for lag in range(len(weights)):
        total += weights[lag] * np.float32(followers[lag] == follower)
    return total
