import json
import random
from dataclasses import asdict
from itertools import product

import numpy as np
import pytest

from throwdown import Rules
from throwdown.engine.program import opening_states
from throwdown.game.referee import settle
from throwdown.predictors.bank import Bank, update_bank
from throwdown.predictors.guesses import MOVE_X, MOVE_Y
from throwdown.predictors.plan import BankPlan
from throwdown.predictors.spec import BankSpec, PooledFamily, plan_bank
from throwdown.predictors.standard import BANKS, standard_bank

ODDS_AFTER = {
    "never repeats": lambda mine, theirs: np.roll([0, 0.5, 0.5], theirs),
    "mostly beats my last": lambda mine, theirs: np.roll([0.1, 0.8, 0.1], mine),
    "adds the last moves": lambda mine, theirs: np.roll([1, 0, 0], mine + theirs),
    "leans to scissors": lambda mine, theirs: np.array([0.2, 0.2, 0.6]),
    "random": lambda mine, theirs: np.full(3, 1 / 3),
}
# The last vote has a short memory and is shrunk toward uniform, so it is out by 0.2 to 0.3 on these mild habits.
TOO_MILD_FOR_THE_LAST_VOTE = {
    ("small", "leans to scissors"),
    ("small-classic", "leans to scissors"),
    ("large", "leans to scissors"),
    ("large", "never repeats"),
    ("large-classic", "leans to scissors"),
    ("large-classic", "never repeats"),
    ("full", "leans to scissors"),
    ("full", "never repeats"),
}
CASES = list(product(["small", "large", "full", "any"], ODDS_AFTER))


def vote_errors(bank_name, habit):
    """Each vote's mean distance from the true odds, over the second half of a match."""
    plan, bank, match = BankPlan.new(), Bank.new(), opening_states(Rules(), [0])[0]
    plan_bank(BANKS[bank_name](), plan)
    votes = slice(plan.guesses.n_guesses, plan.guesses.n_guesses + BANKS[bank_name]().n_votes)
    rng, mine, theirs, errors = random.Random(1), 0, 0, []
    for _ in range(600):
        update_bank(plan, bank, match)
        odds = ODDS_AFTER[habit](mine, theirs)
        errors.append(np.hypot(bank.guesses.x[votes] - odds @ MOVE_X, bank.guesses.y[votes] - odds @ MOVE_Y))
        mine, theirs = rng.randrange(3), rng.choices(range(3), odds)[0]
        settle(match, mine, theirs)
    return np.mean(errors[300:], axis=0)


@pytest.mark.parametrize(("bank_name", "habit"), CASES)
def test_some_vote_comes_close_to_the_true_odds(bank_name, habit):
    # Against any habit but the random one, guessing uniform would be out by at least 0.4.
    assert vote_errors(bank_name, habit).min() < 0.1


@pytest.mark.parametrize(
    ("bank_name", "habit"), [case for case in CASES if case[0] != "any" and case not in TOO_MILD_FOR_THE_LAST_VOTE]
)
def test_the_last_vote_comes_close_to_the_true_odds(bank_name, habit):
    assert vote_errors(bank_name, habit)[-1] < 0.2


@pytest.mark.parametrize("decay", [0.8, 0.99])
def test_a_leader_foretells_an_opponent_that_follows_its_best_strategy(decay):
    lags = ["m1", "m2", "t2"]
    plan, bank, match = BankPlan.new(), Bank.new(), opening_states(Rules(), [0])[0]
    plan_bank(BankSpec({"leaders": PooledFamily("leader", [f"echo {lag}" for lag in lags], [decay])}), plan)
    rng, scores, played, hits = random.Random(1), np.zeros((3, 3)), [(0, 0)] * 2, 0
    for _ in range(500):
        update_bank(plan, bank, match)
        picks = (np.array([[played[-1][0]], [played[-2][0]], [played[-2][1]]]) + range(3)) % 3
        mine, theirs = rng.randrange(3), int(picks.flat[scores.argmax()])
        hits += np.argmax(bank.guesses.x[3] * np.array(MOVE_X) + bank.guesses.y[3] * np.array(MOVE_Y)) == theirs
        scores = decay * scores + (picks - mine + 1) % 3 - 1
        played.append((mine, theirs))
        settle(match, mine, theirs)
    assert hits > 450


@pytest.mark.parametrize(("name", "dynamite"), list(product(["small", "large", "full", "any"], (False, True))))
def test_a_bank_plans_the_same_after_being_stored(name, dynamite):
    spec, plans = standard_bank(name, dynamite), (BankPlan.new(), BankPlan.new())
    plan_bank(spec, plans[0])
    plan_bank(BankSpec.from_json(json.loads(json.dumps(asdict(spec)))), plans[1])
    assert plans[0].base.tobytes() == plans[1].base.tobytes()
    assert plans[0].n_panels == spec.n_votes
