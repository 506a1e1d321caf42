import copy

import gymnasium
import numpy as np
import pytest
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv

from tests.training.tiny import LSTM
from throwdown.envs import make_vec_env
from throwdown.training.config.schema import NetworkConfig, PpoConfig
from throwdown.training.ppo import SequencePPO


def matches():
    return make_vec_env(2, "rock", "classic:rounds=50", seed=1)


def rounds_played(env):
    return env.batch.matches.states["played"].tolist()


def test_it_moves_to_another_env():
    first, second = matches(), matches()
    model = SequencePPO(first).learn(32)
    model.set_env(second)
    model.learn(64, reset_num_timesteps=False)
    assert (rounds_played(first), rounds_played(second)) == ([16, 16], [32, 32])


def test_it_starts_new_matches_when_someone_else_has_used_its_env():
    model = SequencePPO(env := matches()).learn(32)
    evaluate_policy(model, env, n_eval_episodes=2)
    env.step(model.rollout.actions[:, 0])
    model.learn(32, reset_num_timesteps=False)
    assert rounds_played(env) == [16, 16]


def test_a_copy_learns_apart_from_the_original():
    model = SequencePPO(matches())
    twin = copy.deepcopy(model).learn(64)
    assert (rounds_played(model.env), rounds_played(twin.env)) == ([0, 0], [32, 32])
    assert twin.logger.name_to_value["train/prediction_loss"] > 0


class Endless(gymnasium.Env):
    """It pays 1 a step for ever, so at a discount of 0.9 it is worth 10."""

    observation_space, action_space = gymnasium.spaces.Box(0, 1, (1,)), gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        return np.ones(1, np.float32), {}

    def step(self, action):
        return np.ones(1, np.float32), 1.0, False, False, {}


def test_a_time_limit_is_not_an_ending():
    env = DummyVecEnv([lambda: gymnasium.wrappers.TimeLimit(Endless(), 1)] * 2)
    network = NetworkConfig(encoder=0, core="none", hidden=4)
    model = SequencePPO(env, network, PpoConfig(sequence=1, gamma=0.9, learning_rate=0.05), seed=1).learn(500)
    assert model.rollout.values.mean() / (1 - 0.9) == pytest.approx(10, abs=0.3)


@pytest.mark.parametrize("network", [NetworkConfig(), NetworkConfig(factory=LSTM)], ids=["built-in", "own"])
def test_a_staggered_first_match_is_valued_as_if_it_went_on(network):
    def first_rollout(stagger):
        env = make_vec_env(2, "rock", "classic:rounds=10", seed=1, stagger=stagger)
        return SequencePPO(env, network, PpoConfig(sequence=8), seed=1).learn(16).rollout

    cut, whole = first_rollout(True), first_rollout(False)
    assert np.argwhere(cut.cut_values).tolist() == [[0, 0], [1, 5]]
    assert cut.cut_values[[0, 1], [0, 5]] == pytest.approx(whole.values[[0, 1], [1, 6]], abs=1e-6)


def test_verbose_prints_the_curves(capsys):
    SequencePPO(matches(), verbose=1).learn(64)
    assert "value_loss" in capsys.readouterr().out
