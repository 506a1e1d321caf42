"""From a few models' guesses to a mixed move.

A guess is a point in the complex plane, as in `predictors/guesses.py`. Its correlation with the opponent's moves is a
complex number too, whose angle is the rotation that corrects the guess. So a guess at my own move, which is what the
opponent would expect of me, turns into a guess at its answer.
"""

import math
from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record
from throwdown.engine.chance import weighted
from throwdown.game.referee import MatchState
from throwdown.predictors.guesses import MOVE_X, MOVE_Y

MAX_MODELS = 16
# Rock and each side's last move, which catch a bias or a plain reaction sooner than a model does.
PLAIN_GUESSES = 3
RATES = 2
# Keeps a fading sum from becoming subnormal, which is slow.
LEAST = 1e-12


class Pooling(Record):
    n_models: int
    decays: Annotated[Doubles, RATES]
    caution: float
    """The evidence at which a guess counts for as much as no guess. By chance alone, evidence averages 1."""
    sharpness: float
    """The inverse temperature of its best response."""


class Correlation(Record):
    real_part: float
    imaginary_part: float
    power: float
    variance: float
    """Of the correlation, if the opponent were random."""


class PoolingState(Record):
    x: Annotated[Doubles, MAX_MODELS + PLAIN_GUESSES]
    y: Annotated[Doubles, MAX_MODELS + PLAIN_GUESSES]
    correlations: Annotated[list[Correlation], (MAX_MODELS + PLAIN_GUESSES) * RATES]
    odds: Annotated[Doubles, 3]


@kernel
def correlate(match: MatchState, pooling: Pooling, state: PoolingState) -> None:
    """Score the last guesses. Call it once a round after the first, before the models guess again."""
    came_x, came_y = MOVE_X[match.their_last], MOVE_Y[match.their_last]
    for index in range(pooling.n_models + PLAIN_GUESSES):
        x, y = state.x[index], state.y[index]
        for rate in range(RATES):
            decay, sums = pooling.decays[rate], state.correlations[index * RATES + rate]
            sums.real_part = decay * sums.real_part + came_x * x + came_y * y + LEAST
            sums.imaginary_part = decay * sums.imaginary_part + came_y * x - came_x * y + LEAST
            sums.power = decay * sums.power + x * x + y * y + LEAST
            sums.variance = decay * decay * sums.variance + x * x + y * y + LEAST
    plain_moves = 0, match.their_last, match.my_last
    for index in range(PLAIN_GUESSES):
        move = plain_moves[index]
        state.x[pooling.n_models + index], state.y[pooling.n_models + index] = MOVE_X[move], MOVE_Y[move]


@kernel
def pooled_move(match: MatchState, pooling: Pooling, state: PoolingState) -> int:
    """A softened best response to the corrected guesses, weighted steeply by their evidence."""
    x, y, total = 0.0, 0.0, pooling.caution**4
    for index in range(pooling.n_models + PLAIN_GUESSES):
        for rate in range(RATES):
            sums = state.correlations[index * RATES + rate]
            weight = ((sums.real_part**2 + sums.imaginary_part**2) / (sums.variance + 0.01)) ** 4
            scale = weight / (sums.power + 0.5)
            x += scale * (sums.real_part * state.x[index] - sums.imaginary_part * state.y[index])
            y += scale * (sums.real_part * state.y[index] + sums.imaginary_part * state.x[index])
            total += weight
    for move in range(3):
        # The move's expected payoff: the chance of the one that it beats, less that of the one that beats it.
        payoff = 2 / math.sqrt(3) * float(x * MOVE_Y[move] - y * MOVE_X[move]) / total
        state.odds[move] = math.exp(pooling.sharpness * min(max(payoff, -1.0), 1.0))
    return weighted(match, state.odds)
