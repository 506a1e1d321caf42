"""Training where both can gain."""

from random import Random

import numpy as np
import pytest

from tests.training.tiny import LSTM, ONLY_PLAYERS
from throwdown.agents import load_agent
from throwdown.agents.entrant import agent_entrant
from throwdown.tournament import play_match
from throwdown.training.config.loading import load_config
from throwdown.training.config.schema import Config, PpoConfig, warn_if_short_sighted
from throwdown.training.run import train
from throwdown.training.run.trainer import Trainer

SMALL = [
    "seed=1",
    "rules=dilemma:rounds=30",
    "network={encoder: 16, core: none, hidden: 8}",
    "ppo.matches=64",
    "ppo.sequence=10",
    "ppo.minibatches=1",
    "observation=replies",
    "league.breeding={generations: 2, population: 30}",
    "evaluation={every: 0, final_matches: 0, against: []}",
]


def small(*overrides):
    return load_config("dilemma", [*SMALL, *overrides])


def cooperation(willing, *overrides):
    """Its share of cooperation with a willing opponent and with a defector, after training on those two."""
    players = f"league.players={{{willing}: 3, defector: 1}}"
    trainer = Trainer(small(ONLY_PLAYERS, players, "steps=40000", "ppo.learning_rate=1e-2", *overrides))
    trainer.train()
    agent = agent_entrant(trainer.agent())
    return [1 - np.mean(list(play_match(agent, each, trainer.rules, 1).moves[0])) for each in (willing, "defector")]


def test_it_learns_to_give_up_a_point_now_and_only_with_the_long_horizon():
    assert cooperation("tit-for-tat") == pytest.approx([1, 0], abs=0.15)
    assert cooperation("tit-for-tat", "ppo.future_weight=0") == pytest.approx([0, 0], abs=0.15)


def test_it_hunts_the_stag_with_those_who_will():
    assert cooperation("cooperator", "rules=stag-hunt:rounds=30", "steps=80000") == pytest.approx([1, 0], abs=0.15)


@pytest.mark.parametrize("network", ["network.core=none", f"network.factory={LSTM}"])
@pytest.mark.parametrize(("observation", "goes_on"), [("replies", True), ("moves", False)])
def test_a_match_is_valued_as_going_on_if_its_end_cannot_be_seen(network, observation, goes_on):
    model = Trainer(small(network, f"observation={observation}", "ppo.sequence=30")).model
    model.collector.collect(model.rollout)
    assert np.flatnonzero(model.rollout.cut_values.any(0)).tolist() == [29] * goes_on


def test_a_run_against_bred_bots_resumes_exactly(tmp_path):
    steady = [
        *SMALL,
        "ppo.final_learning_rate=0.01",
        "ppo.learning_rate=0.01",
        "ppo.final_entropy=null",
        "ppo.final_gae_lambda=null",
    ]
    train("dilemma", tmp_path / "whole", overrides=[*steady, "steps=3840"])
    train("dilemma", tmp_path / "parts", overrides=[*steady, "steps=1280"])
    train(tmp_path / "parts", overrides=["steps=3840"], resume=True)
    whole, parts = load_agent(tmp_path / "whole"), load_agent(tmp_path / "parts")
    np.testing.assert_equal(parts.weights, whole.weights)


def test_only_bred_bots_of_families_that_are_not_held_out_are_met():
    league, rng = Trainer(small("league.hold_out=[generated:retaliator]")).league, Random(1)
    drawn = [league.draw(rng) for _ in range(300)]
    generated = [entrant for entrant in drawn if entrant.format == "generated"]
    bots = {entrant.program(small().parsed_rules(), seed).settings.tobytes() for seed, entrant in enumerate(generated)}
    assert 15 < len(bots) <= 30 + 3 + 3
    assert "generated:retaliator" not in {entrant.name for entrant in drawn}


@pytest.mark.parametrize("key", ["entropy", "gae_lambda"])
def test_a_setting_moves_to_its_final_value_in_a_straight_line(key):
    trainer = Trainer(small("steps=6400", f"ppo.{key}=1", f"ppo.final_{key}=0.2"))
    used = [getattr(trainer.model.current_settings(), key) for _ in trainer.updates([])]
    assert used == pytest.approx(np.linspace(1, 0.2, len(used), endpoint=False))
    assert getattr(small(f"ppo.{key}=1", f"ppo.final_{key}=0.5").ppo.at(0.5), key) == 0.75


def test_the_defaults_suit_the_game_and_yield_to_what_is_given():
    assert (Config(rules="chicken").observation, Config(rules="chicken").ppo.future_weight) == ("replies", 1)
    assert Config(rules="well", observation="moves").ppo == PpoConfig()
    three_moves = {"moves": ["a", "b", "c"], "payoffs": [[1, 0, 0], [0, 2, 0], [0, 0, 3]]}
    for ppo in {"gamma": 0.5}, PpoConfig(gamma=0.5):
        config = Config(rules=three_moves, ppo=ppo)
        assert (config.observation, config.ppo.gamma, config.ppo.future_weight) == ("moves", 0.5, 1)


@pytest.mark.parametrize(
    ("overrides", "warning"),
    [
        ([], ""),
        (["ppo.gamma=0.7"], ""),
        (["ppo.gamma=0.6"], "will learn to defect against tit for tat: the next round counts for only 0.60"),
        (["ppo.gamma=0.5"], "can only learn to defect"),
        (["ppo.future_weight=0.5"], "against tit for tat"),
        (["ppo.future_weight=0"], "can only learn to defect"),
        (["ppo.future_weight=0", "ppo.all_action=false"], ""),
        (["ppo.value_weight=0", "ppo.final_gae_lambda=0"], "can only learn to defect"),
        (["rules=dilemma:end_chance=0.5"], "can only learn to defect"),
        (["rules=dilemma:rounds=1"], "can only learn to defect"),
        (["rules={moves: [c, d], payoffs: [[3, 0], [7, 1]]}"], ""),
        (["rules={moves: [c, d], payoffs: [[3, 0], [7, 1]]}", "ppo.gamma=0.6"], "can only learn to defect"),
        (["ppo.gamma=0", "rules=stag-hunt"], ""),
    ],
)
def test_a_config_that_can_only_learn_to_defect_says_so(caplog, overrides, warning):
    warn_if_short_sighted(load_config("dilemma", overrides))
    assert warning in caplog.text
    assert bool(caplog.text) == bool(warning)
