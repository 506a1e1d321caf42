import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO

from throwdown.agents import PolicyPlayer
from throwdown.envs import make_vec_env
from throwdown.tournament import play_match, play_tournament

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


def test_sb3_makes_the_env_from_its_id_and_can_render_it():
    model = PPO("MlpPolicy", "throwdown/Match-v0", n_steps=8, batch_size=8, n_epochs=1)
    model.get_env().reset()
    assert model.get_env().render().shape == (208, 384, 3)


def test_maskable_ppo_by_id_plays_a_dynamite_match_within_the_masks(monkeypatch):
    monkeypatch.setitem(gymnasium.spec("throwdown/Dynamite-v0").kwargs, "opponents", "rock")
    steps = []

    def note_step(names, _):
        steps.append((names["actions"][0], names["dones"][0]))
        return not names["dones"][0]

    MaskablePPO("MlpPolicy", "throwdown/Dynamite-v0", seed=0, device="cpu").learn(2000, note_step)
    actions, dones = np.array(steps).T
    assert (np.count_nonzero(actions == 3), dones[-1]) == (100, True)


def test_a_model_on_dict_observations_enters_a_tournament_with_any_workers(tmp_path):
    rules = "dynamite-strict:sticks=2,target=10"
    env = make_vec_env(2, "rock", rules, dict_observation=True)
    model = MaskablePPO("MultiInputPolicy", env, n_steps=32, n_epochs=1, tensorboard_log=tmp_path).learn(64)
    players = [PolicyPlayer(model, name="ppo"), "rock"]
    here, in_workers = (list(play_tournament(players, rules, matches=2, seed=1, workers=n).matches()) for n in (1, 2))
    assert here == in_workers
    assert [(set(match.players), match.faults) for match in here] == [({"ppo", "rock"}, (None, None))] * 2
