import random

import numpy as np
import pytest

from throwdown import Rules
from throwdown.game.referee import MatchState, settle
from throwdown.predictors.bank import Bank, update_bank
from throwdown.predictors.guesses import MOVE_X, MOVE_Y
from throwdown.predictors.names import plan_bank
from throwdown.predictors.plan import BankPlan
from throwdown.predictors.standard import BANKS


@pytest.mark.parametrize("bank_name", BANKS)
@pytest.mark.parametrize(
    "odds_after",
    [
        pytest.param(lambda mine, theirs: np.roll([0, 0.5, 0.5], theirs), id="never repeats"),
        pytest.param(lambda mine, theirs: np.roll([0.1, 0.8, 0.1], mine), id="mostly beats my last"),
        pytest.param(lambda mine, theirs: np.roll([1, 0, 0], mine + theirs), id="adds the last moves"),
        pytest.param(lambda mine, theirs: np.array([0.2, 0.2, 0.6]), id="leans to scissors"),
    ],
)
def test_some_vote_comes_close_to_the_true_odds(bank_name, odds_after):
    plan, bank, match = BankPlan.new(), Bank.new(), MatchState.new(**Rules().opening())
    plan_bank(BANKS[bank_name], plan)
    votes = slice(plan.guesses.n_guesses, plan.guesses.n_guesses + BANKS[bank_name].n_votes)
    rng, mine, theirs, errors = random.Random(1), 0, 0, []
    for _ in range(600):
        update_bank(plan, bank, match)
        odds = odds_after(mine, theirs)
        errors.append(np.hypot(bank.guesses.x[votes] - odds @ MOVE_X, bank.guesses.y[votes] - odds @ MOVE_Y))
        mine, theirs = rng.randrange(3), rng.choices(range(3), odds)[0]
        settle(match, mine, theirs)
    # Guessing uniform would be out by at least 0.4.
    assert np.mean(errors[300:], axis=0).min() < 0.1
