"""Every predictor's guess at the next move.

A guess is a point in the plane. Rock, paper and scissors lie on the unit circle, a third of a turn apart, and a
distribution is their weighted mean. "No idea" is the origin, "never rock" is opposite rock, and "one step ahead
of that" is a rotation.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats, Ints, Record
from throwdown.game.referee import MatchState
from throwdown.predictors.plan import (
    BEST,
    FIRST,
    MAX_GUESSES,
    MAX_RANK_TABLES,
    MAX_SLOTS,
    MAX_SOURCES,
    MAX_TERMS,
    MY_KIND,
    MY_MOVE,
    RARE,
    SHARE,
    THEIR_MOVE,
    TOP,
    GuessPlan,
)
from throwdown.predictors.repeats import RepeatIndex, count_followers, index_round
from throwdown.predictors.similarity import SimilarityState, weigh_followers
from throwdown.predictors.symbols import ABSENT, HALF, ONE, RING, ZERO, Past, note_round

HEIGHT = np.float32(0.75**0.5)
MOVE_X, MOVE_Y = (ONE, -HALF, -HALF), (ZERO, HEIGHT, -HEIGHT)
SHARE_PRIOR = np.float32(1.5)
RANK_DECAY = np.float32(0.95)
MOD_3 = np.array([0, 1, 2, 0, 1, 2], np.uint8)


class Guesses(Record):
    x: Annotated[Floats, MAX_GUESSES]
    y: Annotated[Floats, MAX_GUESSES]
    counts: Annotated[Floats, 3, MAX_SOURCES]
    """For each source, the evidence for each move."""
    readings_x: Annotated[Floats, 5, MAX_SOURCES]
    readings_y: Annotated[Floats, 5, MAX_SOURCES]
    open_slot: Annotated[Ints, MAX_SOURCES]
    open_anchor: Annotated[Ints, MAX_SOURCES]
    past: Past
    slots: Annotated[Floats, MAX_SLOTS, 3]
    open_ranking: Annotated[Ints, MAX_RANK_TABLES]
    rank_slots: Annotated[Floats, MAX_RANK_TABLES, 27, 3]
    repeats: RepeatIndex
    similarity: SimilarityState


@kernel
def update_guesses(plan: GuessPlan, guesses: Guesses, match: MatchState) -> None:
    """Take in the last round and guess the next. Call it once before every round."""
    note_round(plan, guesses.past, match)
    _count_tables(plan, guesses, match.last_outcome)
    _count_windows(plan, guesses)
    for index in range(plan.n_echoes):
        echo = plan.echoes[index]
        for move in range(3):
            guesses.counts[move, echo.source] = match.played > 0 and guesses.past.symbols[echo.symbol] == move
    if match.played > 0:
        index_round(plan, guesses.repeats, guesses.past)
        for index in range(plan.n_matchers):
            count_followers(plan.matchers[index], guesses.repeats, guesses.counts)
    if plan.n_similarities:
        weigh_followers(plan, guesses.similarity, guesses.past, guesses.counts)
    _count_rankings(plan, guesses)
    _read_counts(plan, guesses)
    for index in range(plan.n_guesses):
        reading, source = np.uint32(plan.guess_reading[index]), np.uint32(plan.guess_source[index])
        guesses.x[index], guesses.y[index] = guesses.readings_x[reading, source], guesses.readings_y[reading, source]


@kernel
def rotate(x: np.float32, y: np.float32, steps: int) -> tuple[np.float32, np.float32]:
    """The same guess with each move replaced by the one that is 0, 1 or 2 steps ahead of it."""
    return x * MOVE_X[steps] - y * MOVE_Y[steps], x * MOVE_Y[steps] + y * MOVE_X[steps]


@kernel
def _count_tables(plan: GuessPlan, guesses: Guesses, my_outcome: int) -> None:
    # Unsigned indices spare the compiled code its checks for negative ones.
    symbols, slots = guesses.past.symbols, guesses.slots
    for index in range(plan.n_tables):
        table = plan.tables[index]
        seen = guesses.past.latest[np.uint32(table.target)]
        if seen != ABSENT:
            slot = np.uint32(guesses.open_slot[index])
            for column in range(3):
                slots[slot, column] *= table.decay[0]
            weight = ONE
            if table.rewarded:
                weight = np.float32(my_outcome if table.target in (MY_MOVE, MY_KIND) else -my_outcome)
                for column in range(3):
                    slots[slot, column] += max(ZERO, -weight)
            slots[slot, MOD_3[np.uint32(seen + 3 - guesses.open_anchor[index])]] += weight
        next_slot = table.first_slot
        for term in range(MAX_TERMS):
            next_slot += table.place_values[term] * symbols[np.uint32(table.terms[term])]
        guesses.open_slot[index], guesses.open_anchor[index] = next_slot, symbols[np.uint32(table.anchor)]
    # A loop of its own, so that the cache misses overlap.
    for index in range(plan.n_tables):
        slot, source = np.uint32(guesses.open_slot[index]), np.uint32(plan.tables[index].source)
        for column in range(3):
            guesses.counts[MOD_3[np.uint32(column + guesses.open_anchor[index])], source] = slots[slot, column]


@kernel
def _count_windows(plan: GuessPlan, guesses: Guesses) -> None:
    past = guesses.past
    for index in range(plan.n_windows):
        window = plan.windows[index]
        if past.latest[window.target] != ABSENT:
            guesses.counts[past.latest[window.target], window.source] += ONE
            leaving = past.classic_count[window.target] - 1 - window.length
            if leaving >= 0:
                guesses.counts[past.classic_moves[window.target, leaving % RING], window.source] -= ONE


@kernel
def _count_rankings(plan: GuessPlan, guesses: Guesses) -> None:
    """A ranking includes its ties, so these tables learn how an opponent breaks them."""
    seen, counts = guesses.past.latest[THEIR_MOVE], guesses.counts
    for index in range(plan.n_rank_tables):
        table, slots = plan.rank_tables[index], guesses.rank_slots
        if seen != ABSENT:
            for move in range(3):
                slots[index, guesses.open_ranking[index], move] *= RANK_DECAY
            slots[index, guesses.open_ranking[index], seen] += ONE
        rock, paper, scissors = counts[0, table.ranked], counts[1, table.ranked], counts[2, table.ranked]
        if table.by_payoff:
            rock, paper, scissors = rock - scissors, paper - rock, scissors - paper
        guesses.open_ranking[index] = 9 * _order(rock, paper) + 3 * _order(paper, scissors) + _order(scissors, rock)
        for move in range(3):
            counts[move, table.source] = slots[index, guesses.open_ranking[index], move]


@kernel
def _order(first: np.float32, second: np.float32) -> int:
    return int(first > second) + int(first >= second)


@kernel
def _read_counts(plan: GuessPlan, guesses: Guesses) -> None:
    x, y = guesses.readings_x, guesses.readings_y
    for source in range(plan.n_sources):
        rock, paper, scissors = guesses.counts[0, source], guesses.counts[1, source], guesses.counts[2, source]
        total = rock + paper + scissors
        x[SHARE, source], y[SHARE, source] = _point(rock, paper, scissors, total + SHARE_PRIOR)
        x[TOP, source], y[TOP, source] = _highest(rock, paper, scissors)
        x[RARE, source], y[RARE, source] = _highest(-rock, -paper, -scissors)
        x[BEST, source], y[BEST, source] = _highest(rock - scissors, paper - rock, scissors - paper)
        is_rock = np.float32((rock >= paper) & (rock >= scissors))
        is_paper = np.float32((paper > rock) & (paper >= scissors))
        x[FIRST, source], y[FIRST, source] = _point(is_rock, is_paper, ONE - is_rock - is_paper, ONE)


@kernel
def _highest(rock: np.float32, paper: np.float32, scissors: np.float32) -> tuple[np.float32, np.float32]:
    """The move with the highest number; ties share it."""
    is_rock = np.float32((rock >= paper) & (rock >= scissors))
    is_paper = np.float32((paper >= rock) & (paper >= scissors))
    is_scissors = np.float32((scissors >= rock) & (scissors >= paper))
    return _point(is_rock, is_paper, is_scissors, is_rock + is_paper + is_scissors)


@kernel
def _point(
    rock: np.float32, paper: np.float32, scissors: np.float32, total: np.float32
) -> tuple[np.float32, np.float32]:
    scale = ONE / total
    return (rock - HALF * (paper + scissors)) * scale, HEIGHT * (paper - scissors) * scale
