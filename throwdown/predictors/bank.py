"""The bank: it learns, within a match, which guesses to trust, and turns hundreds of them into a few votes.

A guess need not be right to be useful; it may be always one step behind, or tell only what will not come. So each
is scored by regressing the real moves on it, where the coefficient is a rotation and a scale. A panel
then pools its members into a vote, in one of the ways of `pooling.py`.
"""

import math
from typing import Annotated, Any

import numpy as np

from throwdown.compiled.jit import elementwise_kernel, kernel
from throwdown.compiled.records import Floats, Record
from throwdown.game.referee import MatchState
from throwdown.predictors.attention import Strategies, by_attention, update_strategies
from throwdown.predictors.guesses import Guesses, update_guesses
from throwdown.predictors.plan import ATTENTION, LIKELIHOOD, MAX_VOTES, MEAN, MIXER, MY_MOVE, THEIR_MOVE, BankPlan
from throwdown.predictors.pooling import (
    Fits,
    by_likelihood,
    by_mean,
    by_mixer,
    by_payoff,
    compare,
    score_members,
    train_mixer,
)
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
    surprise = np.float32(math.log(guesses.past.game.n_moves) / math.log(3))
    for index in range(plan.n_panels):
        panel, vote = plan.panels[index], first_vote + index
        if panel.pooling == LIKELIHOOD:
            evidence = by_likelihood(panel, bank.fits, guesses, match, vote, surprise)
        elif panel.pooling == MEAN:
            evidence = by_mean(panel, guesses, match, vote)
        elif panel.pooling == MIXER:
            evidence = by_mixer(panel, bank.fits, guesses, match, vote)
        elif panel.pooling == ATTENTION:
            head = index - plan.attention.first_panel
            evidence = by_attention(plan.attention, head, bank.strategies, guesses, match.planes, vote)
        else:
            evidence = by_payoff(panel, bank.fits, guesses, match, vote)
        bank.evidence[index] = evidence


@kernel
def _learn(plan: BankPlan, bank: Bank, match: MatchState) -> None:
    guesses, first_vote = bank.guesses, plan.guesses.n_guesses
    is_plain = match.their_last < guesses.past.game.n_moves, match.my_last < guesses.past.game.n_moves
    for index in range(plan.n_panels * is_plain[THEIR_MOVE]):
        if plan.panels[index].pooling == MIXER:
            train_mixer(plan.panels[index], bank.fits, guesses, match, first_vote + index)
    for target in range(2):
        if is_plain[target]:
            move = match.my_last if target == MY_MOVE else match.their_last
            start: Any = np.int64(0)  # A literal would be compiled for apart.
            compare((start, first_vote + plan.n_panels), bank.fits, guesses, match, target, move, start)
    for index in range(plan.n_panels):
        panel = plan.panels[index]
        if is_plain[panel.target] and panel.pooling != MIXER and panel.pooling != MEAN and panel.pooling != ATTENTION:
            score_members(panel, bank.fits)
    if is_plain[THEIR_MOVE]:
        _keep_records(plan, bank)


@elementwise_kernel
def _keep_records(plan: BankPlan, bank: Bank) -> None:
    first, latest = np.uint32(plan.guesses.n_guesses), bank.fits.latest[THEIR_MOVE]
    for horizon in range(2):
        decay = RECORD_DECAYS[horizon]
        for vote in range(plan.n_panels):
            bank.paid[horizon, vote] = decay * bank.paid[horizon, vote] + latest[0, first + vote] + TINY
            bank.staked[horizon, vote] = decay * bank.staked[horizon, vote] + latest[2, first + vote] + TINY
