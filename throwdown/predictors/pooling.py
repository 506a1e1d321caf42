"""The ways in which a panel pools its members' guesses into one vote.

Each returns the vote's x and y, and a measure of its evidence. The loops are plain arithmetic, for vector units.
"""

import math
from typing import Annotated

import numpy as np

from throwdown.compiled.jit import elementwise_kernel, vector_kernel
from throwdown.compiled.records import Floats, Record
from throwdown.predictors.guesses import HEIGHT, MOVE_X, MOVE_Y, Guesses, rotate
from throwdown.predictors.plan import LEADER, MAX_SCORES, MY_MOVE, Panel
from throwdown.predictors.symbols import HALF, ONE, TINY, ZERO

RIDGE = np.float32(2.0)
"""Shrinks a coefficient as this many rounds of no connection would."""
FALL_OFF = np.float32(1 / 6)
"""A guess has no say once its log-likelihood is 6 below the best."""
MIXER_DECAY = np.float32(0.998)
LEADER_MARGIN = np.float32(0.15)
"""A strategy is among the leaders within about a point, and this share, of the best score."""
MEAN_EVIDENCE = np.float32(50)
"""Brings a mean's squared length to the scale of the other votes' evidence."""


class Fits(Record):
    """Decayed sums for each member of each panel: of the move seen from its guess, and of the guess's squared length.

    For a mixer they are the coefficient, and the sum of its squared gradients.
    """

    along: Annotated[Floats, MAX_SCORES]
    across: Annotated[Floats, MAX_SCORES]
    energy: Annotated[Floats, MAX_SCORES]


@elementwise_kernel
def score_members(panel: Panel, fits: Fits, guesses: Guesses, move_x: np.float32, move_y: np.float32) -> None:
    first, first_score, decay = np.uint32(panel.first), np.uint32(panel.first_score), np.float32(panel.rate)
    for member in range(panel.count):
        x, y, score = guesses.x[first + member], guesses.y[first + member], first_score + member
        fits.along[score] = decay * fits.along[score] + x * move_x + y * move_y + TINY
        fits.across[score] = decay * fits.across[score] + x * move_y - y * move_x + TINY
        fits.energy[score] = decay * fits.energy[score] + x * x + y * y + TINY


@vector_kernel
def by_likelihood(panel: Panel, fits: Fits, guesses: Guesses) -> tuple[np.float32, np.float32, np.float32]:
    """Each guess corrected by its regression, and weighted by that fit's likelihood."""
    first, first_score = np.uint32(panel.first), np.uint32(panel.first_score)
    best = ZERO
    for member in range(panel.count):
        along, across = fits.along[first_score + member], fits.across[first_score + member]
        best = max(best, (along * along + across * across) / (fits.energy[first_score + member] + RIDGE))
    vote_x, vote_y, total = ZERO, ZERO, ZERO
    for member in range(panel.count):
        along, across = fits.along[first_score + member], fits.across[first_score + member]
        scale = ONE / (fits.energy[first_score + member] + RIDGE)
        say = max(ZERO, ONE + ((along * along + across * across) * scale - best) * FALL_OFF)
        say = (say * say) * (say * say)
        x, y = guesses.x[first + member], guesses.y[first + member]
        vote_x += say * scale * (along * x - across * y)
        vote_y += say * scale * (along * y + across * x)
        total += say
    if panel.target == MY_MOVE:
        # An opponent who expects that of me plays what beats it.
        vote_x, vote_y = rotate(vote_x, vote_y, 1)
    return vote_x / total, vote_y / total, best


@vector_kernel
def by_payoff(panel: Panel, fits: Fits, guesses: Guesses) -> tuple[np.float32, np.float32, np.float32]:
    """What an opponent would throw who plays each guess under three rotations, and follows those that have beaten me.

    It follows the leaders alone, or else every strategy in credit.
    """
    first, first_score = np.uint32(panel.first), np.uint32(panel.first_score)
    best = TINY
    for member in range(panel.count):
        along, across = fits.along[first_score + member], fits.across[first_score + member]
        best = max(best, max(-across, HALF * across + HEIGHT * abs(along)))
    margin = min(best, ONE + LEADER_MARGIN * best) if panel.pooling == LEADER else best
    floor, scale = best - margin, ONE / margin
    vote_x, vote_y, total = ZERO, ZERO, TINY
    for member in range(panel.count):
        along, across = fits.along[first_score + member], fits.across[first_score + member]
        same = max(ZERO, (-across - floor) * scale)
        ahead = max(ZERO, (HALF * across + HEIGHT * along - floor) * scale)
        behind = max(ZERO, (HALF * across - HEIGHT * along - floor) * scale)
        same, ahead, behind = same * same * same, ahead * ahead * ahead, behind * behind * behind
        turn_x, turn_y = same - HALF * (ahead + behind), HEIGHT * (ahead - behind)
        x, y = guesses.x[first + member], guesses.y[first + member]
        vote_x += turn_x * x - turn_y * y
        vote_y += turn_x * y + turn_y * x
        total += same + ahead + behind
    return vote_x / total, vote_y / total, best * best


@vector_kernel
def by_mean(panel: Panel, guesses: Guesses) -> tuple[np.float32, np.float32, np.float32]:
    """The guesses as they stand. Nothing is fitted, so it is of use from the first rounds."""
    first, scale = np.uint32(panel.first), ONE / np.float32(panel.count)
    vote_x, vote_y = ZERO, ZERO
    for member in range(panel.count):
        vote_x += scale * guesses.x[first + member]
        vote_y += scale * guesses.y[first + member]
    return vote_x, vote_y, MEAN_EVIDENCE * (vote_x * vote_x + vote_y * vote_y)


@vector_kernel
def by_mixer(panel: Panel, fits: Fits, guesses: Guesses) -> tuple[np.float32, np.float32, np.float32]:
    """A logistic regression on all the guesses at once."""
    first, first_score = np.uint32(panel.first), np.uint32(panel.first_score)
    sum_x, sum_y = ZERO, ZERO
    for member in range(panel.count):
        x, y, score = guesses.x[first + member], guesses.y[first + member], first_score + member
        sum_x += fits.along[score] * x - fits.across[score] * y
        sum_y += fits.along[score] * y + fits.across[score] * x
    vote_x, vote_y, total = 0.0, 0.0, 0.0
    for move in range(3):
        odds = math.exp(min(30.0, float(sum_x * MOVE_X[move] + sum_y * MOVE_Y[move])))
        vote_x, vote_y, total = vote_x + odds * float(MOVE_X[move]), vote_y + odds * float(MOVE_Y[move]), total + odds
    return np.float32(vote_x / total), np.float32(vote_y / total), ZERO


@vector_kernel
def train_mixer(panel: Panel, fits: Fits, guesses: Guesses, error_x: np.float32, error_y: np.float32) -> None:
    """One step of RMSProp on the log loss."""
    first, first_score, rate = np.uint32(panel.first), np.uint32(panel.first_score), np.float32(panel.rate)
    error = error_x * error_x + error_y * error_y
    for member in range(panel.count):
        x, y, score = guesses.x[first + member], guesses.y[first + member], first_score + member
        fits.energy[score] = MIXER_DECAY * fits.energy[score] + (x * x + y * y) * error + TINY
        step = rate / np.sqrt(fits.energy[score] + RIDGE)
        fits.along[score] = MIXER_DECAY * fits.along[score] + step * (x * error_x + y * error_y) + TINY
        fits.across[score] = MIXER_DECAY * fits.across[score] + step * (x * error_y - y * error_x) + TINY
