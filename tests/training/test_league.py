from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.training.tiny import ONLY_PLAYERS, tiny
from throwdown import InputError, Move, Player
from throwdown.agents import load_agent
from throwdown.training.config.schema import Config
from throwdown.training.run import train
from throwdown.training.run.trainer import Trainer


def league(*overrides):
    return Trainer(tiny("ppo.matches=1", *overrides)).league


def draws(league):
    rng = Random(1)
    return Counter(league.draw(rng).name for _ in range(5000))


def test_groups_are_drawn_by_their_shares():
    groups = Counter()
    for name, count in draws(league()).items():
        groups[name.split(":")[0].split()[0]] += count / 5000
    assert groups == pytest.approx({"generated": 0.4, "abbey": 0.2, "current": 0.2, "snapshot": 0.2}, abs=0.03)


def test_held_out_opponents_are_never_met_nor_marked_as_met():
    trainer = Trainer(tiny("ppo.matches=1", "league.shares.zoo=5", "league.hold_out=[fcc, generated:drift, Rock]"))
    for names in (set(draws(trainer.league)), set(trainer.agent().trained_against)):
        assert {"paper", "generated:table"} <= names
        assert not names & {"abbey", "kris", "quincy", "mrugesh", "generated:drift", "rock"}


@pytest.mark.parametrize(("prioritise", "share"), [("true", 0.86), ("false", 0.5)])
def test_the_snapshot_that_it_does_worst_against_is_met_most(prioritise, share):
    pool = league(f"league.prioritise={prioritise}")
    pool.update({}, 600)
    for _ in range(200):
        pool.report(pool.named("snapshot 0"), 100)
    met = draws(pool)
    assert met["snapshot 1"] / (met["snapshot 0"] + met["snapshot 1"]) == pytest.approx(share, abs=0.05)
    assert not met["snapshot 2"]


@pytest.mark.parametrize("noise", [0, 0.2])
def test_snapshots_are_the_policy_with_noise_and_the_current_one_is_exact(noise):
    trainer = Trainer(tiny("ppo.matches=1", f"league.snapshot_noise={noise}"))
    own, frozen, current = (
        agent.weights["encoder.weight"]
        for agent in (trainer.agent(), *(trainer.league.named(name).agent for name in ("snapshot 0", "current")))
    )
    assert (frozen - own).std() == pytest.approx(noise, abs=0.02)
    assert (current == own).all()


def test_a_league_of_nobody_is_refused():
    with pytest.raises(InputError, match="no opponents"):
        league("league.shares={generated: 0, zoo: 0, players: 0, current: 0, snapshots: 0}")


def test_snapshot_noise_follows_the_seed():
    def noise(seed):
        trainer = Trainer(tiny("ppo.matches=1", "league.snapshot_noise=0.2", f"seed={seed}"))
        return (
            trainer.league.named("snapshot 0").weights["encoder.weight"] - trainer.weights()["encoder.weight"]
        ).ravel()

    assert abs(np.corrcoef(noise(1), noise(2))[0, 1]) < 0.15
    assert (noise(1) == noise(1)).all()


def test_players_are_drawn_by_their_weights():
    met = draws(league(ONLY_PLAYERS, "league.players={rock: 9, paper: 1}"))
    assert {name: count / 5000 for name, count in met.items()} == pytest.approx({"rock": 0.9, "paper": 0.1}, abs=0.02)


def test_a_python_class_is_an_opponent_and_the_run_resumes_with_it(tmp_path):
    class Paper(Player):
        def choose(self):
            return Move.PAPER

    values = tiny(ONLY_PLAYERS, "steps=256").model_dump()
    values["league"]["players"] = [Paper]
    train(Config(**values), tmp_path / "run")
    train(Config(**values), tmp_path / "run", overrides=["steps=512"], resume=True)
    assert load_agent(tmp_path / "run" / "agent.safetensors").trained_against == ("Paper",)
