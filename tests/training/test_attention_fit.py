from itertools import islice

import numpy as np
import pytest
import torch

from scripts.fit_attention import Example, examples, fit
from tests.predictors.test_attention import banks_after_each
from tests.release import seeded
from throwdown.agents import load_agent
from throwdown.agents.entrant import CompiledAgent


@pytest.fixture(scope="module")
def player():
    return CompiledAgent(load_agent(seeded.champion("classic")), max_loss=None)


@pytest.fixture(scope="module")
def heads(player):
    return fit(player, matches=120)


def test_a_short_fit_improves_on_the_players_forecast_in_new_matches(player, heads):
    gains = []
    for example in islice(examples(player, seed=1), 8):
        own_loss = -np.log(example.forecast[range(1000), example.their_moves]).mean()
        with torch.no_grad():
            gains.append(own_loss - float(heads.loss(example)))
    assert np.mean(gains) > 0.002


def test_the_bank_votes_as_the_heads_that_were_fitted(heads):
    family, rounds = heads.family(), np.random.default_rng(0).integers(0, 3, (60, 2)).tolist()
    *_, bank = banks_after_each(family, rounds)
    first, strategies = len(family.predictors), slice(3 * len(family.predictors))
    points = np.array([[bank.strategies.x[0, strategies], bank.strategies.y[0, strategies]]])
    (in_torch,) = heads.votes(Example(bank.strategies.scores[None, :, strategies], points, None, None)).detach()
    in_bank = np.transpose([bank.guesses.x, bank.guesses.y])[first : first + len(in_torch)]
    assert abs(in_bank).max() > 0.5
    # The bank's power is a little steeper than the exponential.
    assert in_bank == pytest.approx(in_torch.numpy(), abs=0.15)
