"""Every predictor's guess at the next move.

A guess is a point: the moves lie at equal distances around the origin, and a distribution is their weighted mean.
Rock, paper and scissors lie on the unit circle, a third of a turn apart. "No idea" is the origin, "never rock" is
opposite rock, and "one step ahead of that" is a rotation. A game of more moves has more such planes; see
`game/solving.py`.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import elementwise_kernel, kernel
from throwdown.compiled.records import Floats, Record
from throwdown.game.referee import MAX_MOVES, MAX_PLANES, MatchState
from throwdown.predictors.plan import (
    BEST,
    COUNTER,
    FIRST,
    MAX_GUESSES,
    MAX_SOURCES,
    RARE,
    READINGS,
    SHARE,
    TOP,
    GuessPlan,
)
from throwdown.predictors.repeats import RepeatIndex, count_followers, index_round
from throwdown.predictors.similarity import SimilarityState, weigh_followers
from throwdown.predictors.symbols import HALF, ONE, ZERO, Past, note_round
from throwdown.predictors.tables import Tables, count_rankings, count_tables, count_windows

HEIGHT = np.float32(0.75**0.5)
MOVE_X, MOVE_Y = (ONE, -HALF, -HALF), (ZERO, HEIGHT, -HEIGHT)
SHARE_PRIOR = np.float32(1.5)


class Reading(Record):
    """Room to read every source in one way."""

    highest: Annotated[Floats, MAX_SOURCES]
    total: Annotated[Floats, MAX_SOURCES]
    x: Annotated[Floats, MAX_SOURCES]
    y: Annotated[Floats, MAX_SOURCES]
    weights: Annotated[Floats, MAX_MOVES, MAX_SOURCES]


class Guesses(Record):
    past: Past
    x: Annotated[Floats, MAX_PLANES * MAX_GUESSES]
    y: Annotated[Floats, MAX_PLANES * MAX_GUESSES]
    """The guesses in the first plane, then `MAX_GUESSES` further on those in the next."""
    counts: Annotated[Floats, MAX_MOVES, MAX_SOURCES]
    """For each source, the evidence for each move."""
    reading: Reading
    tables: Tables
    repeats: RepeatIndex
    similarity: SimilarityState


@kernel
def update_guesses(plan: GuessPlan, guesses: Guesses, match: MatchState) -> None:
    """Take in the last round and guess the next. Call it once before every round."""
    past, counts = guesses.past, guesses.counts
    note_round(plan, past, match)
    count_tables(plan, guesses.tables, past, match, counts)
    count_windows(plan, past, counts)
    for index in range(plan.n_echoes):
        echo = plan.echoes[index]
        for move in range(past.game.n_moves):
            counts[move, echo.source] = match.played > 0 and past.symbols[echo.symbol] == move
    if match.played > 0:
        index_round(plan, guesses.repeats, past)
        for index in range(plan.n_matchers):
            count_followers(plan.matchers[index], guesses.repeats, past.game, counts)
    if plan.n_similarities:
        weigh_followers(plan, guesses.similarity, past, counts)
    count_rankings(plan, guesses.tables, past, counts)
    for reading in range(READINGS):
        # A counter is made from the weights that `TOP` has just left.
        if reading != COUNTER and (plan.n_readers[reading] or (reading == TOP and plan.n_readers[COUNTER])):
            _weigh_moves(guesses, plan.n_sources, reading)
        for plane in range(match.planes if plan.n_readers[reading] else 0):
            _place(guesses, plan.n_sources, reading, plane)
            # Unsigned indices spare the compiled code its checks for negative ones.
            first, readers = np.uint32(plane * MAX_GUESSES), plan.readers[reading]
            for index in range(plan.n_readers[reading]):
                guess, source = first + np.uint32(readers[index, 0]), np.uint32(readers[index, 1])
                guesses.x[guess], guesses.y[guess] = guesses.reading.x[source], guesses.reading.y[source]


@kernel
def rotate(x: np.float32, y: np.float32, steps: int) -> tuple[np.float32, np.float32]:
    """The same guess with each of three moves replaced by the one that is 0, 1 or 2 steps ahead of it."""
    return x * MOVE_X[steps] - y * MOVE_Y[steps], x * MOVE_Y[steps] + y * MOVE_X[steps]


@kernel
def favour(guesses: Guesses, guess: int, move: int, match: MatchState) -> np.float32:
    """How far a guess leans toward a move: 1 if it is sure of it, and 0 if it has no idea."""
    total = ZERO
    for plane in range(match.planes):
        place = plane * MAX_GUESSES + guess
        total += guesses.x[place] * match.points[plane, 0, move] + guesses.y[place] * match.points[plane, 1, move]
    return total


@elementwise_kernel
def _weigh_moves(guesses: Guesses, sources: int, reading: int) -> None:
    """Leave each move's weight for each source, and one over their total. Moves that tie for the highest share it."""
    room, counts, size = guesses.reading, guesses.counts, guesses.past.game.n_moves
    weights, highest, total = room.weights, room.highest, room.total
    sign, only_first, prior = np.float32(-1 if reading == RARE else 1), np.float32(reading == FIRST), SHARE_PRIOR
    lowest = np.float32(-np.inf)
    for source in range(sources):
        highest[source], total[source] = lowest, ZERO
    for move in range(size):
        if reading >= BEST:
            _weigh_by_worth(guesses, sources, int(reading != BEST), move)
        else:
            for source in range(sources):
                weights[move, source] = sign * counts[move, source]
        if reading == SHARE:
            for source in range(sources):
                total[source] = total[source] + weights[move, source]
        else:
            for source in range(sources):
                highest[source] = max(highest[source], weights[move, source])
    if reading != SHARE:
        prior = ZERO
        for move in range(size):
            for source in range(sources):
                weight = np.float32(weights[move, source] >= highest[source]) * (ONE - only_first * total[source])
                weights[move, source], total[source] = weight, total[source] + weight
    for source in range(sources):
        total[source] = ONE / (total[source] + prior)


@elementwise_kernel
def _weigh_by_worth(guesses: Guesses, sources: int, table: int, move: int) -> None:
    weights, counts, game = guesses.reading.weights, guesses.counts, guesses.past.game
    for other in range(game.n_moves):
        worth, kept = game.worths[table, move, other], np.float32(other > 0)
        if worth or not kept:
            for source in range(sources):
                weights[move, source] = kept * weights[move, source] + worth * counts[other, source]


@elementwise_kernel
def _place(guesses: Guesses, sources: int, reading: int, plane: int) -> None:
    room, game = guesses.reading, guesses.past.game
    points = game.points[int(reading == COUNTER), plane]
    for move in range(game.n_moves):
        x, y, kept = points[0, move], points[1, move], np.float32(move > 0)
        for source in range(sources):
            weight = room.weights[move, source] * room.total[source]
            room.x[source], room.y[source] = kept * room.x[source] + weight * x, kept * room.y[source] + weight * y
