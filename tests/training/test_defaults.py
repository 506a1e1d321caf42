"""What the trainer learns must not hang on how it is called, or on the payoffs' units."""

import numpy as np
import pytest

import throwdown as td
from throwdown.training.config.schema import Config, PpoConfig
from throwdown.training.ppo import SequencePPO


def test_learning_in_a_loop_moves_the_weights_about_as_far_as_one_call():
    def distance(calls):
        model = SequencePPO(td.make_vec_env(32, "rock", seed=1), seed=1)
        before = model.export_weights()
        for _ in range(calls):
            model.learn(5120 // calls, reset_num_timesteps=False)
        assert model.agent().trained_against == ("rock",)
        return sum(np.abs(array - before[name]).sum() for name, array in model.export_weights().items())

    assert 0.5 < distance(10) / distance(1) < 2.5


def test_the_algorithm_takes_the_games_defaults():
    env = td.make_vec_env(2, "grudger", "dilemma")
    assert SequencePPO(env).settings == Config(rules="dilemma").ppo
    assert SequencePPO(env, settings=PpoConfig(gamma=0.5)).settings == Config(rules="dilemma", ppo={"gamma": 0.5}).ppo


@pytest.mark.parametrize("observation", ["replies", "moves"])
def test_a_table_in_any_units_trains_to_the_same_weights(observation, tmp_path):
    def weights(factor):
        rules = {"moves": ["c", "d"], "payoffs": (np.array([[3, 0], [5, 1]]) * factor).round(6), "rounds": 30}
        small = {"steps": 6400, "ppo.matches": 16, "league.breeding.population": 50, "evaluation.every": 0}
        overrides = small | {"rules": rules, "observation": observation, "league.snapshot_every": 1000}
        agent = td.load_agent(td.train("dilemma", tmp_path / str(factor), overrides=overrides, seed=1))
        return np.concatenate([agent.weights[name].ravel() for name in sorted(agent.weights)])

    usual = weights(1)
    for factor in 0.1, 10, 100:
        assert weights(factor) == pytest.approx(usual, abs=1e-4)


TINY = {"steps": 64, "ppo.matches": 4, "observation": "moves", "evaluation": {"every": 0, "against": ["rock"]}}
LOSS = "def loss(batch, output, terms, fails=False):\n    return terms | {{'mine': {} / (not fails)}}\n"


def test_one_failing_value_does_not_stop_a_sweep_and_an_edit_does(tmp_path):
    (file := tmp_path / "loss.py").write_text(LOSS.format(1))
    overrides, key = TINY | {"ppo.loss": f"{file}:loss", "rules": "classic:rounds=5"}, "ppo.loss_options.fails"
    results = td.train_sweep("quick", {key: [True, False]}, [1], tmp_path / "sweep", overrides=overrides)
    assert [row.values for row in results.rows] == [{key: "False"}]
    file.write_text(LOSS.format(2))
    with pytest.raises(td.InputError, match=r"loss\.py has changed"):
        td.train_sweep(results.folder, seeds=[2], resume=True)
