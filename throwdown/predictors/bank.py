"""The bank: it learns, within a match, which guesses to trust, and turns hundreds of them into a few votes.

A guess need not be right to be useful; it may be always one step behind, or tell only what will not come. So each
is scored by regressing the real moves on it in the plane, where the coefficient is a rotation and a scale. A panel
averages its members' corrected guesses by their likelihood. A mixer fits all coefficients at once, by gradient descent.
"""

import math
from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel, vector_kernel
from throwdown.compiled.records import Floats, Record
from throwdown.game.referee import MatchState
from throwdown.predictors.guesses import MOVE_X, MOVE_Y, ONE, ZERO, Guesses, rotate, update_guesses
from throwdown.predictors.plan import (
    MAX_GUESSES,
    MAX_MIXERS,
    MAX_PANELS,
    MAX_SCORES,
    MY_MOVE,
    THEIR_MOVE,
    BankPlan,
    Panel,
)
from throwdown.predictors.symbols import ABSENT

MAX_VOTES = MAX_MIXERS + MAX_PANELS
RIDGE = np.float32(2.0)
"""Shrinks a coefficient as this many rounds of no connection would."""
FALL_OFF = np.float32(1 / 6)
"""A guess has no say once its log-likelihood is 6 below the best."""
MIXER_DECAY = np.float32(0.998)
RECORD_DECAYS = (np.float32(0.9), np.float32(0.995))
# Keeps decaying sums clear of subnormal numbers, which are slow.
TINY = np.float32(1e-12)


class Fits(Record):
    """Decayed sums for each guess of each panel: of the move seen from the guess, and of the guess's squared length."""

    along: Annotated[Floats, MAX_SCORES]
    across: Annotated[Floats, MAX_SCORES]
    energy: Annotated[Floats, MAX_SCORES]


class Mixer(Record):
    along: Annotated[Floats, MAX_GUESSES]
    across: Annotated[Floats, MAX_GUESSES]
    energy: Annotated[Floats, MAX_GUESSES]


class Bank(Record):
    """The votes are in `guesses.x` and `guesses.y`, after the guesses: first the mixers', then the panels'."""

    evidence: Annotated[Floats, MAX_VOTES]
    """For each vote, the log-likelihood ratio of its best guess against chance."""
    paid: Annotated[Floats, 2, MAX_VOTES]
    staked: Annotated[Floats, 2, MAX_VOTES]
    """How well each vote has foretold the opponent, lately and overall, and the sum of its squared lengths."""
    fits: Fits
    mixers: Annotated[list[Mixer], MAX_MIXERS]
    guesses: Guesses


@kernel
def update_bank(plan: BankPlan, bank: Bank, match: MatchState) -> None:
    """Take in the last round and vote on the next. Call it once before every round."""
    if match.played > 0:
        _learn(plan, bank, match.their_last if match.their_last < 3 else ABSENT, THEIR_MOVE)
        _learn(plan, bank, match.my_last if match.my_last < 3 else ABSENT, MY_MOVE)
    update_guesses(plan.guesses, bank.guesses, match)
    n_guesses, x, y = plan.guesses.n_guesses, bank.guesses.x, bank.guesses.y
    for index in range(plan.n_mixers):
        x[n_guesses + index], y[n_guesses + index] = _mix(bank.mixers[index], bank.guesses, n_guesses)
    for index in range(plan.n_panels):
        vote = plan.n_mixers + index
        x[n_guesses + vote], y[n_guesses + vote], bank.evidence[vote] = _poll(plan.panels[index], bank)


@kernel
def _learn(plan: BankPlan, bank: Bank, move: int, target: int) -> None:
    if move == ABSENT:
        return
    move_x, move_y = MOVE_X[move], MOVE_Y[move]
    for index in range(plan.n_panels):
        if plan.panels[index].target == target:
            _fit(plan.panels[index], bank, move_x, move_y)
    if target == THEIR_MOVE:
        n_guesses, x, y = plan.guesses.n_guesses, bank.guesses.x, bank.guesses.y
        for index in range(plan.n_mixers):
            error_x, error_y = move_x - x[n_guesses + index], move_y - y[n_guesses + index]
            _descend(bank.mixers[index], bank.guesses, n_guesses, plan.mixer_rates[index], error_x, error_y)
        _keep_records(plan, bank, move_x, move_y)


@vector_kernel
def _fit(panel: Panel, bank: Bank, move_x: np.float32, move_y: np.float32) -> None:
    fits, decay = bank.fits, np.float32(panel.decay)
    first, first_score = np.uint32(panel.first), np.uint32(panel.first_score)
    for member in range(panel.count):
        x, y, score = bank.guesses.x[first + member], bank.guesses.y[first + member], first_score + member
        fits.along[score] = decay * fits.along[score] + x * move_x + y * move_y + TINY
        fits.across[score] = decay * fits.across[score] + x * move_y - y * move_x + TINY
        fits.energy[score] = decay * fits.energy[score] + x * x + y * y + TINY


@vector_kernel
def _poll(panel: Panel, bank: Bank) -> tuple[np.float32, np.float32, np.float32]:
    fits, first, first_score = bank.fits, np.uint32(panel.first), np.uint32(panel.first_score)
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
        x, y = bank.guesses.x[first + member], bank.guesses.y[first + member]
        vote_x += say * scale * (along * x - across * y)
        vote_y += say * scale * (along * y + across * x)
        total += say
    if panel.target == MY_MOVE:
        # An opponent who expects that of me plays what beats it.
        vote_x, vote_y = rotate(vote_x, vote_y, 1)
    return vote_x / total, vote_y / total, best


@vector_kernel
def _descend(
    mixer: Mixer, guesses: Guesses, count: int, rate: np.float32, error_x: np.float32, error_y: np.float32
) -> None:
    """One step of RMSProp on the log loss."""
    error = error_x * error_x + error_y * error_y
    for index in range(count):
        x, y = guesses.x[index], guesses.y[index]
        mixer.energy[index] = MIXER_DECAY * mixer.energy[index] + (x * x + y * y) * error + TINY
        step = rate / np.sqrt(mixer.energy[index] + RIDGE)
        mixer.along[index] = MIXER_DECAY * mixer.along[index] + step * (x * error_x + y * error_y) + TINY
        mixer.across[index] = MIXER_DECAY * mixer.across[index] + step * (x * error_y - y * error_x) + TINY


@vector_kernel
def _mix(mixer: Mixer, guesses: Guesses, count: int) -> tuple[np.float32, np.float32]:
    sum_x, sum_y = ZERO, ZERO
    for index in range(count):
        sum_x += mixer.along[index] * guesses.x[index] - mixer.across[index] * guesses.y[index]
        sum_y += mixer.along[index] * guesses.y[index] + mixer.across[index] * guesses.x[index]
    vote_x, vote_y, total = 0.0, 0.0, 0.0
    for move in range(3):
        odds = math.exp(min(30.0, float(sum_x * MOVE_X[move] + sum_y * MOVE_Y[move])))
        vote_x, vote_y, total = vote_x + odds * float(MOVE_X[move]), vote_y + odds * float(MOVE_Y[move]), total + odds
    return np.float32(vote_x / total), np.float32(vote_y / total)


@vector_kernel
def _keep_records(plan: BankPlan, bank: Bank, move_x: np.float32, move_y: np.float32) -> None:
    first = np.uint32(plan.guesses.n_guesses)
    for horizon in range(2):
        decay = RECORD_DECAYS[horizon]
        for vote in range(plan.n_mixers + plan.n_panels):
            x, y = bank.guesses.x[first + vote], bank.guesses.y[first + vote]
            bank.paid[horizon, vote] = decay * bank.paid[horizon, vote] + x * move_x + y * move_y + TINY
            bank.staked[horizon, vote] = decay * bank.staked[horizon, vote] + x * x + y * y + TINY
