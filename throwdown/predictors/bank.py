"""The bank: it learns, within a match, which guesses to trust, and turns hundreds of them into a few votes.

A guess need not be right to be useful; it may be always one step behind, or tell only what will not come. So each
is scored by regressing the real moves on it in the plane, where the coefficient is a rotation and a scale. A panel
then pools its members into a vote, in one of the ways of `pooling.py`.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import elementwise_kernel, kernel
from throwdown.compiled.records import Floats, Record
from throwdown.game.referee import MatchState
from throwdown.predictors.attention import Strategies, by_attention, update_strategies
from throwdown.predictors.guesses import MOVE_X, MOVE_Y, Guesses, update_guesses
from throwdown.predictors.plan import ATTENTION, LIKELIHOOD, MAX_VOTES, MEAN, MIXER, MY_MOVE, BankPlan
from throwdown.predictors.pooling import Fits, by_likelihood, by_mean, by_mixer, by_payoff, score_members, train_mixer
from throwdown.predictors.symbols import TINY

RECORD_DECAYS = (np.float32(0.9), np.float32(0.995))


class Bank(Record):
    """The votes are in `guesses.x` and `guesses.y`, after the guesses."""

    evidence: Annotated[Floats, MAX_VOTES]
    """For each vote, the log-likelihood ratio of its best guess against chance, or a measure like it."""
    paid: Annotated[Floats, 2, MAX_VOTES]
    staked: Annotated[Floats, 2, MAX_VOTES]
    """How well each vote has foretold the opponent, lately and overall, and the sum of its squared lengths."""
    fits: Fits
    guesses: Guesses
    strategies: Strategies


@kernel
def update_bank(plan: BankPlan, bank: Bank, match: MatchState) -> None:
    """Take in the last round and vote on the next. Call it once before every round."""
    if match.played > 0:
        _learn(plan, bank, match)
    guesses, first_vote = bank.guesses, plan.guesses.n_guesses
    update_guesses(plan.guesses, guesses, match)
    if plan.attention.count:
        update_strategies(plan.attention, bank.strategies, guesses, match)
    for index in range(plan.n_panels):
        panel = plan.panels[index]
        if panel.pooling == LIKELIHOOD:
            vote = by_likelihood(panel, bank.fits, guesses)
        elif panel.pooling == MEAN:
            vote = by_mean(panel, guesses)
        elif panel.pooling == MIXER:
            vote = by_mixer(panel, bank.fits, guesses)
        elif panel.pooling == ATTENTION:
            vote = by_attention(plan.attention, index - plan.attention.first_panel, bank.strategies)
        else:
            vote = by_payoff(panel, bank.fits, guesses)
        guesses.x[first_vote + index], guesses.y[first_vote + index], bank.evidence[index] = vote


@kernel
def _learn(plan: BankPlan, bank: Bank, match: MatchState) -> None:
    guesses, first_vote = bank.guesses, plan.guesses.n_guesses
    for index in range(plan.n_panels):
        panel = plan.panels[index]
        move = match.my_last if panel.target == MY_MOVE else match.their_last
        if move < 3 and panel.pooling == MIXER:
            x, y = guesses.x[first_vote + index], guesses.y[first_vote + index]
            train_mixer(panel, bank.fits, guesses, MOVE_X[move] - x, MOVE_Y[move] - y)
        elif move < 3 and panel.pooling != MEAN and panel.pooling != ATTENTION:
            score_members(panel, bank.fits, guesses, MOVE_X[move], MOVE_Y[move])
    if match.their_last < 3:
        _keep_records(plan, bank, MOVE_X[match.their_last], MOVE_Y[match.their_last])


@elementwise_kernel
def _keep_records(plan: BankPlan, bank: Bank, move_x: np.float32, move_y: np.float32) -> None:
    first = np.uint32(plan.guesses.n_guesses)
    for horizon in range(2):
        decay = RECORD_DECAYS[horizon]
        for vote in range(plan.n_panels):
            x, y = bank.guesses.x[first + vote], bank.guesses.y[first + vote]
            bank.paid[horizon, vote] = decay * bank.paid[horizon, vote] + x * move_x + y * move_y + TINY
            bank.staked[horizon, vote] = decay * bank.staked[horizon, vote] + x * x + y * y + TINY
