"""The advantages and the loss, against values worked by hand."""

import math

import numpy as np
import pytest
import torch

from throwdown.training.config.schema import PpoConfig
from throwdown.training.networks import Output
from throwdown.training.networks.base import Distributions
from throwdown.training.ppo import LossBatch
from throwdown.training.ppo.collector import OpponentIndex
from throwdown.training.ppo.loss import ppo_terms
from throwdown.training.ppo.rollout import UNKNOWN, Rollout


def rollout_of(rounds, **arrays):
    rollout = Rollout.blank(np.zeros((1, 1, 1), np.float32), rounds, 1, 3)
    for name, values in arrays.items():
        getattr(rollout, name)[0] = values
    return rollout


# Values are stored times one less the discount, so at 0.5 these stand for 2, 4, 6 and 8.
# With nothing ending, the deltas are 1 + 2 - 2, 0 + 3 - 4 and -1 + 4 - 6.
# Each advantage is its delta and a quarter of the next advantage.
@pytest.mark.parametrize(
    ("starts", "cut_values", "advantages"),
    [
        ([1, 0, 0, 0], [0, 0, 0], [1 - 1.75 / 4, -1 - 3 / 4, -3]),
        ([1, 0, 1, 0], [0, 0, 0], [1 - 4 / 4, 0 + 0 - 4, -3]),
        ([1, 0, 1, 0], [0, 5, 0], [1 + 1 / 4, 0 + 5 - 4, -3]),
    ],
    ids=["going on", "ended", "cut short"],
)
def test_advantages(starts, cut_values, advantages):
    rollout = rollout_of(3, rewards=[1, 0, -1], values=[1, 2, 3, 4], starts=starts, cut_values=cut_values)
    rollout.estimate_advantages(gamma=0.5, gae_lambda=0.5)
    assert rollout.advantages[0].tolist() == advantages


@pytest.mark.parametrize("all_action", [False, True])
def test_loss(all_action):
    mix, forecast = torch.tensor([[0.5, 0.5], [0.25, 0.25], [0.25, 0.25]]), torch.tensor([[0.1], [0.1], [0.8]])
    logs = mix.log()[..., None], forecast.log().expand(3, 2)[..., None]
    outputs = Distributions(Output(None, torch.tensor([[1.0], [0.0]])), *logs)
    rollout = rollout_of(
        2,
        actions=[0, 1],
        probs=[0.25, 0.125],
        advantages=[2, -4],
        values=[1, 1, 0],
        payoffs=[[1, -1, 0], [0, 0, 0]],
        opponent_moves=[2, UNKNOWN],
    )
    settings = PpoConfig(gamma=0.5, clip=0.2, entropy=0.1, value_weight=2, prediction_weight=3, future_weight=0.5)
    batch = LossBatch.of(rollout, OpponentIndex({}), settings.gamma, 0, torch.device("cpu"))
    terms, figures = ppo_terms(batch, outputs, settings, all_action)
    # Both ratios are 2. The gain is clipped to 1.2 * 2, and the loss of 2 * 4 is not.
    surrogate = (2.4 - 8) / 2
    policy = -0.5 * surrogate - (0.5 - 0.25) / 2 if all_action else -surrogate
    # The returns are 1 + 1 and 1 - 2, so each value is out by 1.
    value, entropy, prediction = 1, 1.5 * math.log(2), -math.log(0.8) / 2
    assert figures == pytest.approx({"entropy": entropy, "prediction_loss": prediction, "prediction_accuracy": 0.5})
    expected = {"policy": policy, "value": 2 * value, "entropy": -0.1 * entropy, "forecast": 3 * prediction}
    assert terms == pytest.approx(expected)
