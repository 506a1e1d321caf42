"""The ways in which a panel pools its members' guesses into one vote.

Each leaves the vote among the guesses, and returns a measure of its evidence. The loops are plain arithmetic, for
vector units.
"""

import math
from typing import Annotated

import numpy as np

from throwdown.compiled.jit import elementwise_kernel, kernel, vector_kernel
from throwdown.compiled.records import Floats, Record
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.predictors.guesses import HEIGHT, Guesses, favour
from throwdown.predictors.plan import LEADER, MAX_GUESSES, MAX_SCORES, MY_MOVE, Panel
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
    latest: Annotated[Floats, 2, 3, MAX_GUESSES]
    """What the last round adds to those sums, by target. A mixer's error takes the place of my move."""
    straight: Annotated[Floats, MAX_GUESSES]
    turned: Annotated[Floats, MAX_GUESSES]
    """For the panel in hand: how much of each member goes into the vote as it stands, and how much turned."""
    odds: Annotated[Floats, MAX_MOVES]


@elementwise_kernel
def compare(
    members: tuple[int, int], fits: Fits, guesses: Guesses, match: MatchState, target: int, move: int, less: int
) -> None:
    """Fill `latest` with how these guesses lay toward a move, or toward what the vote `less` missed of it.

    `members` are the first guess and their number.
    """
    along, across, energy = fits.latest[target, 0], fits.latest[target, 1], fits.latest[target, 2]
    for plane in range(match.planes):
        start, first, kept = np.uint32(plane * MAX_GUESSES + members[0]), np.uint32(members[0]), np.float32(plane > 0)
        move_x, move_y = match.points[plane, 0, move], match.points[plane, 1, move]
        if less:
            move_x, move_y = (
                move_x - guesses.x[plane * MAX_GUESSES + less],
                move_y - guesses.y[plane * MAX_GUESSES + less],
            )
        turned_x, turned_y = match.turns[plane] * move_x, match.turns[plane] * move_y
        for member in range(members[1]):
            x, y, place = guesses.x[start + member], guesses.y[start + member], first + member
            along[place] = kept * along[place] + x * move_x + y * move_y
            across[place] = kept * across[place] + x * turned_y - y * turned_x
            energy[place] = kept * energy[place] + x * x + y * y


@elementwise_kernel
def score_members(panel: Panel, fits: Fits) -> None:
    first, first_score, decay = np.uint32(panel.first), np.uint32(panel.first_score), np.float32(panel.rate)
    latest = fits.latest[panel.target]
    for member in range(panel.count):
        place, score = first + member, first_score + member
        fits.along[score] = decay * fits.along[score] + latest[0, place] + TINY
        fits.across[score] = decay * fits.across[score] + latest[1, place] + TINY
        fits.energy[score] = decay * fits.energy[score] + latest[2, place] + TINY


@vector_kernel
def by_likelihood(
    panel: Panel, fits: Fits, guesses: Guesses, match: MatchState, vote: int, surprise: np.float32
) -> np.float32:
    """Each guess corrected by its regression, and weighted by that fit's likelihood.

    `surprise` is how much more it means to foretell one of this game's moves than one of three.
    """
    first_score, fall_off = np.uint32(panel.first_score), FALL_OFF * surprise
    best, total = ZERO, ZERO
    for member in range(panel.count):
        along, across = fits.along[first_score + member], fits.across[first_score + member]
        best = max(best, (along * along + across * across) / (fits.energy[first_score + member] + RIDGE))
    for member in range(panel.count):
        along, across = fits.along[first_score + member], fits.across[first_score + member]
        scale = ONE / (fits.energy[first_score + member] + RIDGE)
        say = max(ZERO, ONE + ((along * along + across * across) * scale - best) * fall_off)
        say = (say * say) * (say * say)
        fits.straight[member], fits.turned[member] = say * scale * along, say * scale * across
        total += say
    # An opponent who expects that of me plays what beats it, which is a third of a turn on.
    along, across = (-HALF, HEIGHT) if panel.target == MY_MOVE else (ONE, ZERO)
    _combine(panel, fits.straight[:], fits.turned[:], guesses, match, vote, along / total, across / total)
    return best * surprise


@vector_kernel
def by_payoff(panel: Panel, fits: Fits, guesses: Guesses, match: MatchState, vote: int) -> np.float32:
    """What an opponent would throw who plays each guess under three rotations, and follows those that have beaten me.

    It follows the leaders alone, or else every strategy in credit.
    """
    first_score = np.uint32(panel.first_score)
    best, total = TINY, TINY
    for member in range(panel.count):
        along, across = fits.along[first_score + member], fits.across[first_score + member]
        best = max(best, max(-across, HALF * across + HEIGHT * abs(along)))
    margin = min(best, ONE + LEADER_MARGIN * best) if panel.pooling == LEADER else best
    floor, scale = best - margin, ONE / margin
    for member in range(panel.count):
        along, across = fits.along[first_score + member], fits.across[first_score + member]
        same = max(ZERO, (-across - floor) * scale)
        ahead = max(ZERO, (HALF * across + HEIGHT * along - floor) * scale)
        behind = max(ZERO, (HALF * across - HEIGHT * along - floor) * scale)
        same, ahead, behind = same * same * same, ahead * ahead * ahead, behind * behind * behind
        fits.straight[member], fits.turned[member] = same - HALF * (ahead + behind), HEIGHT * (ahead - behind)
        total += same + ahead + behind
    _combine(panel, fits.straight[:], fits.turned[:], guesses, match, vote, ONE / total, ZERO)
    return best * best


@vector_kernel
def by_mean(panel: Panel, guesses: Guesses, match: MatchState, vote: int) -> np.float32:
    """The guesses as they stand. Nothing is fitted, so it is of use from the first rounds."""
    scale, length = ONE / np.float32(panel.count), ZERO
    for plane in range(match.planes):
        first, vote_x, vote_y = np.uint32(plane * MAX_GUESSES + panel.first), ZERO, ZERO
        for member in range(panel.count):
            vote_x += scale * guesses.x[first + member]
            vote_y += scale * guesses.y[first + member]
        guesses.x[plane * MAX_GUESSES + vote], guesses.y[plane * MAX_GUESSES + vote] = vote_x, vote_y
        length += vote_x * vote_x + vote_y * vote_y
    return MEAN_EVIDENCE * length


@kernel
def by_mixer(panel: Panel, fits: Fits, guesses: Guesses, match: MatchState, vote: int) -> np.float32:
    """A logistic regression on all the guesses at once."""
    _combine(panel, fits.along[panel.first_score :], fits.across[panel.first_score :], guesses, match, vote, ONE, ZERO)
    moves, total = min(guesses.past.game.n_moves, match.their_moves), ZERO
    for move in range(moves):
        fits.odds[move] = math.exp(min(30.0, max(-30.0, float(favour(guesses, vote, move, match)))))
        total += fits.odds[move]
    for plane in range(match.planes):
        vote_x, vote_y = ZERO, ZERO
        for move in range(moves):
            vote_x += fits.odds[move] * match.points[plane, 0, move]
            vote_y += fits.odds[move] * match.points[plane, 1, move]
        guesses.x[plane * MAX_GUESSES + vote], guesses.y[plane * MAX_GUESSES + vote] = vote_x / total, vote_y / total
    return ZERO


@vector_kernel
def train_mixer(panel: Panel, fits: Fits, guesses: Guesses, match: MatchState, vote: int) -> None:
    """One step of RMSProp on the log loss."""
    compare((panel.first, panel.count), fits, guesses, match, MY_MOVE, match.their_last, vote)
    error, latest = ZERO, fits.latest[MY_MOVE]
    for plane in range(match.planes):
        error_x = match.points[plane, 0, match.their_last] - guesses.x[plane * MAX_GUESSES + vote]
        error_y = match.points[plane, 1, match.their_last] - guesses.y[plane * MAX_GUESSES + vote]
        error += error_x * error_x + error_y * error_y
    first, first_score, rate = np.uint32(panel.first), np.uint32(panel.first_score), np.float32(panel.rate)
    for member in range(panel.count):
        place, score = first + member, first_score + member
        fits.energy[score] = MIXER_DECAY * fits.energy[score] + latest[2, place] * error + TINY
        step = rate / np.sqrt(fits.energy[score] + RIDGE)
        fits.along[score] = MIXER_DECAY * fits.along[score] + step * latest[0, place] + TINY
        fits.across[score] = MIXER_DECAY * fits.across[score] + step * latest[1, place] + TINY


@vector_kernel
def _combine(
    panel: Panel,
    straight: Floats,
    turned: Floats,
    guesses: Guesses,
    match: MatchState,
    vote: int,
    along: np.float32,
    across: np.float32,
) -> None:
    """The vote is the members, each so much as it stands and so much turned; and then the sum likewise."""
    for plane in range(match.planes):
        first, turn, x, y = np.uint32(plane * MAX_GUESSES + panel.first), match.turns[plane], ZERO, ZERO
        for member in range(panel.count):
            x += straight[member] * guesses.x[first + member] - turn * turned[member] * guesses.y[first + member]
            y += straight[member] * guesses.y[first + member] + turn * turned[member] * guesses.x[first + member]
        place = plane * MAX_GUESSES + vote
        guesses.x[place], guesses.y[place] = along * x - across * turn * y, along * y + across * turn * x
