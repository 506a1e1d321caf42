"""The recent past as small whole numbers, which contexts are made of."""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Ints, Longs, Record
from throwdown.game.referee import DYNAMITE, MatchState
from throwdown.predictors.plan import (
    ARMED,
    CLOCKS,
    FIRST_SUM,
    GAP,
    LAGS,
    LEAD,
    LONGEST_CLOCK,
    MAX_SYMBOLS,
    MAX_TERMS,
    MAX_WINDOW,
    MY_KIND,
    MY_KIND_1,
    MY_KIND_2,
    MY_MOVE,
    PACE,
    POT,
    THEIR_KIND,
    THEIR_KIND_1,
    THEIR_KIND_2,
    THEIR_LAGS,
    THEIR_MOVE,
    GuessPlan,
)

ABSENT = -1
RING = MAX_WINDOW + 1
ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
# Keeps decaying sums clear of subnormal numbers, which are slow.
TINY = np.float32(1e-12)


class Past(Record):
    latest: Annotated[Longs, 4]
    """The last round, by target. A move is ABSENT if it was not a classic one."""
    symbols: Annotated[Ints, MAX_SYMBOLS]
    classic_count: Annotated[Longs, 2]
    classic_moves: Annotated[Bytes, 2, RING]


@kernel
def note_round(plan: GuessPlan, past: Past, match: MatchState) -> None:
    if match.played == 0:
        past.latest[:] = ABSENT
    else:
        _note_move(past, THEIR_MOVE, match.their_last)
        _note_move(past, MY_MOVE, match.my_last)
    symbols = past.symbols
    for period in range(2, LONGEST_CLOCK + 1):
        symbols[CLOCKS + period - 2] = match.played % period
    if match.has_dynamite:
        _note_dynamite(past, match)
    for index in range(plan.n_sums):
        row, total = plan.sums[index], 0
        for term in range(MAX_TERMS):
            total += row.factors[term] * symbols[row.terms[term]]
        symbols[FIRST_SUM + index] = total % 3


@kernel
def _note_move(past: Past, side: int, move: int) -> None:
    past.latest[THEIR_KIND + side] = max(0, move - 2)
    past.latest[side] = move if move < DYNAMITE else ABSENT
    if move < DYNAMITE:
        past.classic_moves[side, past.classic_count[side] % RING] = move
        past.classic_count[side] += 1
        lags = THEIR_LAGS + side * LAGS
        for lag in range(LAGS - 1, 0, -1):
            past.symbols[lags + lag] = past.symbols[lags + lag - 1]
        past.symbols[lags] = move


@kernel
def _note_dynamite(past: Past, match: MatchState) -> None:
    symbols = past.symbols
    symbols[POT] = min(match.pot, 6) - 1
    symbols[ARMED] = 2 * int(match.their_sticks > 0) + int(match.my_sticks > 0)
    symbols[LEAD] = int(match.their_score > match.my_score)
    symbols[PACE] = int(match.their_sticks < match.sticks * (1 - progress(match)))
    symbols[GAP] = 0 if match.their_last == DYNAMITE else min(symbols[GAP] + 1, 23)
    symbols[THEIR_KIND_2], symbols[THEIR_KIND_1] = symbols[THEIR_KIND_1], max(0, past.latest[THEIR_KIND])
    symbols[MY_KIND_2], symbols[MY_KIND_1] = symbols[MY_KIND_1], max(0, past.latest[MY_KIND])


@kernel
def progress(match: MatchState) -> float:
    """How much of the match is over, from 0 to 1."""
    by_rounds = match.played / match.rounds
    if match.target == 0:
        return by_rounds
    return min(1.0, max(by_rounds, (match.my_score + match.their_score) / (2 * match.target)))
