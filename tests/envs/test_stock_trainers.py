import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO

from throwdown.agents import PolicyPlayer
from throwdown.envs import make_vec_env
from throwdown.tournament import play_match

BRISK = {"n_steps": 16, "batch_size": 256, "gamma": 0.0, "learning_rate": 1e-3, "seed": 0, "device": "cpu"}


@pytest.mark.parametrize("observation", ["moves", "predictors"])
def test_stock_ppo_learns_and_plays(observation):
    model = PPO("MlpPolicy", make_vec_env(32, "kris", "hundred", observation), **BRISK).learn(12_000)
    first, again = (play_match(lambda: PolicyPlayer(model), "kris", "hundred", seed=1) for _ in range(2))
    assert first.score[0] > 80
    assert first.moves == again.moves


def test_maskable_ppo_learns_and_keeps_to_its_sticks():
    rules = "dynamite-strict:sticks=5,target=50"
    model = MaskablePPO("MlpPolicy", make_vec_env(32, "rock", rules), **BRISK).learn(4000)
    result = play_match(lambda: PolicyPlayer(model), "rock", rules, seed=1)
    assert (result.winner, result.faults) == (0, (None, None))
    assert result.score[1] < 10


def test_a_function_may_give_a_move_or_weights():
    def beat_the_last(observation):
        return (observation[4:8].argmax() + 1) % 3

    assert play_match(lambda: PolicyPlayer(beat_the_last), "scissors", seed=1).wins == (999, 1)
    assert play_match(lambda: PolicyPlayer(lambda _: [0, 1, 0]), "rock", seed=1).wins == (1000, 0)
