import json

import pytest

from tests.agents.random_agents import random_agent
from tests.cli.running import throwdown


def takes(*arguments):
    report = json.loads(throwdown("audit", *arguments, "--seed=1", "--workers=1", "--json").out)
    return {name: adversary["takes"] for name, adversary in report["adversaries"].items()}


def test_a_clone_takes_everything_from_a_deterministic_bot_and_an_exploiter_most_of_it():
    taken = takes("abbey", "--rules=hundred", "--matches=3", "--steps=4096")
    assert list(taken) == ["clone", "exploiter"]
    assert taken["clone"] == 100
    assert taken["exploiter"] > 60


@pytest.mark.parametrize("rules", ["hundred", "dynamite:target=50,sticks=5"])
def test_the_guard_stops_cheats_that_rob_the_same_agent_without_it(tmp_path, rules):
    random_agent(rules).save(path := tmp_path / "agent.safetensors")
    common = f"--rules={rules}", "--matches=30", "--steps=0"
    assert min(takes(f"{path}:max_loss=off", *common).values()) > 25
    guarded = takes(f"{path}:max_loss=2", *common)
    assert list(guarded) == ["clone", "reader"]
    assert max(guarded.values()) < 7


def test_it_says_when_the_player_forfeits(tmp_path):
    (bot := tmp_path / "bot.py").write_text("def player(prev_play):\n    raise ValueError('boom')\n")
    done = throwdown("audit", bot, "--steps=0", "--matches=1", "--in-process", "--workers=1")
    assert "forfeited" in done.out
    assert "boom" in done.out


def test_under_a_game_from_a_file_the_exploiter_can_be_kept(tmp_path):
    rules, saved = "--rules=well:rounds=50,noise=0.1", tmp_path / "exploiter.safetensors"
    random_agent("well", "moves", spread=1).save(agent := tmp_path / "agent.safetensors")
    victim = f"{agent}:max_loss=off"
    taken = takes(victim, rules, "--matches=10", "--steps=8192", "--save", saved)
    assert list(taken) == ["clone", "reader", "exploiter"]
    assert min(taken.values()) > 10
    again = throwdown("evaluate", f"{saved}:max_loss=off", "--against", victim, rules, "--seed=1", "--json").json
    assert again[0]["population_return"] == pytest.approx(taken["exploiter"], abs=5)
    assert "a new file" in throwdown("audit", victim, rules, "--save", saved).err


def test_it_says_where_the_bound_is_not_proved(tmp_path):
    random_agent("dynamite", "moves").save(path := tmp_path / "agent.safetensors")
    common = "audit", path, "--steps=0", "--matches=1", "--workers=1"
    for chance in ("noise", "end_chance"):
        assert "not proved" in throwdown(*common, f"--rules=dynamite:target=50,sticks=5,{chance}=0.1").out
    assert "guard bounds" in throwdown(*common, "--rules=dynamite:target=50,sticks=5").out


def test_in_the_dilemma_it_shows_tables_and_draws_them(tmp_path):
    arguments = "grudger", "--rules=dilemma:rounds=30", "--steps=4096", "--matches=3", "--workers=1"
    shown = throwdown("audit", *arguments, "--plot", tmp_path / "audit.svg").out
    assert all(words in shown for words in ("Takes a match", "cooperate v cooperate", "Forgives", "Invader"))
    assert "Chance of invading" in (tmp_path / "audit.svg").read_text()
