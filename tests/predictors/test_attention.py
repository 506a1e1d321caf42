import random
from dataclasses import replace

import numpy as np
import pytest

from throwdown import InputError, Rules
from throwdown.engine.program import opening_states
from throwdown.game.referee import settle
from throwdown.game.rules import parse_rules
from throwdown.predictors import attention
from throwdown.predictors.bank import Bank, update_bank
from throwdown.predictors.guesses import MOVE_X, MOVE_Y
from throwdown.predictors.plan import STRATEGY_SCORES, BankPlan
from throwdown.predictors.spec import AttentionFamily, BankSpec, plan_bank
from throwdown.predictors.standard import BANKS
from throwdown.tournament import play_match

FITTED = BANKS["full"]().families["strategies"]
ECHOES = AttentionFamily(["echo m1", "echo t1"], [[0] * STRATEGY_SCORES], [[0] * 6])


def banks_after_each(family, rounds, rules=None):
    """The bank as it stands before each round, and after the last."""
    plan, bank, match = BankPlan.new(), Bank.new(), opening_states(rules or Rules(), [0])[0]
    plan_bank(BankSpec({"strategies": family}), plan)
    for mine, theirs in rounds:
        update_bank(plan, bank, match)
        yield bank
        settle(match, mine, theirs)
    update_bank(plan, bank, match)
    yield bank


def test_a_strategy_is_scored_by_what_it_would_have_won_and_foretold():
    rng = random.Random(1)
    rounds = [(rng.randrange(3), rng.randrange(3)) for _ in range(40)]
    *_, bank = banks_after_each(ECHOES, rounds)
    moves, payoffs = np.array(rounds), np.array(Rules().game.payoffs)
    for strategy, (rotation, side) in enumerate(np.ndindex(3, 2)):
        picks, ages = (moves[:-1, side] + rotation) % 3, np.arange(39)[::-1]
        gains = {
            attention.WON: payoffs[picks, moves[1:, 0]],
            attention.FORETOLD: np.where(picks == moves[1:, 1], 1, -0.5),
        }
        for first, gain in gains.items():
            decay = attention.DECAYS[first + 2]
            expected = np.sqrt(1 - decay**2) * decay**ages @ gain
            assert bank.strategies.scores[first + 2, strategy] == pytest.approx(expected, abs=1e-4)


def test_dynamite_and_water_change_no_score():
    banks = banks_after_each(ECHOES, [(0, 1), (2, 1), (3, 4), (4, 3)], parse_rules("dynamite"))
    scores = [bank.strategies.scores.copy() for bank in banks]
    assert scores[2].any()
    assert (scores[2] == scores[4]).all()


def accuracy_of_the_best_head(family):
    first, heads, hits = len(family.predictors), len(family.weights), 0
    for seed in range(3):
        mine, theirs = play_match("markov", "iocaine", seed=seed).moves
        for bank, move in zip(banks_after_each(family, zip(mine, theirs, strict=True)), theirs, strict=False):
            votes = np.outer(bank.guesses.x[first:][:heads], MOVE_X) + np.outer(bank.guesses.y[first:][:heads], MOVE_Y)
            hits += votes.argmax(1) == move
    return hits.max() / 3000


def test_the_fitted_heads_foretell_a_bot_that_they_were_not_fitted_to():
    blank = replace(FITTED, weights=np.zeros_like(FITTED.weights), biases=np.zeros_like(FITTED.biases))
    assert accuracy_of_the_best_head(FITTED) > accuracy_of_the_best_head(blank) + 0.2


@pytest.mark.parametrize(
    ("families", "cause"),
    [
        ([replace(ECHOES, biases=[[0] * 5])], "biases must be 1 by 6"),
        ([replace(ECHOES, weights=[[float("nan")] * STRATEGY_SCORES])], "weights must be 1 by 16"),
        ([replace(ECHOES, weights=ECHOES.weights * 17)], "room for 16 heads"),
        ([replace(ECHOES, predictors=["echo t1"] * 129)], "room for 384 strategies"),
        ([ECHOES, ECHOES], "room for 1 family"),
    ],
)
def test_attention_that_does_not_fit_is_refused(families, cause):
    with pytest.raises(InputError, match=cause):
        plan_bank(BankSpec(dict(enumerate(families))), BankPlan.new())
