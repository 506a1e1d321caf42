import json
import random
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from tests.agents.random_agents import random_agent
from throwdown import InputError
from throwdown.agents import AgentPlayer, load_agent
from throwdown.engine.seat import Seat
from throwdown.game.rules import parse_rules
from throwdown.tournament import play_match

FIXTURES = Path(__file__).parent / "fixtures"
VERSION_2 = Path(__file__).parents[1] / "training/fixtures/run-v2/checkpoints/step-0000000016/agent.safetensors"


def rewritten(path, change):
    """A good agent file, after `change(description, weights)`."""
    random_agent().save(path)
    with safetensors.safe_open(path, "numpy") as file:
        description = json.loads(file.metadata()["throwdown"])
    weights = safetensors.numpy.load_file(path)
    change(description, weights)
    safetensors.numpy.save_file(weights, path, {"throwdown": json.dumps(description)})
    return path


def mixes_against_a_script(path):
    player, rng = AgentPlayer(path), random.Random(1)
    rules = load_agent(path).rules
    seat, mixes = Seat(player, rules, "script", 1), []
    for _ in range(120):
        seat.choose()
        mixes.append(player.mix.tolist())
        seat.tell(*rng.choices(range(rules.moves), (5, 3, 3, 1, 1)[: rules.moves], k=2))
    return mixes[19::20]


def test_an_agent_comes_back_whole(tmp_path):
    agent = random_agent("dynamite:sticks=5")
    agent.save(tmp_path / "a.safetensors")
    assert load_agent(tmp_path / "a.safetensors").to_bytes() == agent.to_bytes()


@pytest.mark.parametrize("rules", ["classic", "dynamite"])
def test_a_version_1_file_still_plays_as_it_did(rules):
    recorded = json.loads((FIXTURES / "v1-mixes.json").read_text())[rules]
    np.testing.assert_allclose(mixes_against_a_script(FIXTURES / f"v1-{rules}.safetensors"), recorded, atol=2e-3)


def test_a_version_2_file_with_its_own_network_and_game_still_plays_as_it_did():
    recorded = json.loads((FIXTURES / "v2-mixes.json").read_text())
    assert load_agent(VERSION_2).rules.game.names == ("fire", "grass", "water", "stone")
    np.testing.assert_allclose(mixes_against_a_script(VERSION_2), recorded, atol=1e-4)


@pytest.mark.parametrize("kept", [0, 5, 200, -1])
def test_a_truncated_file_is_refused(tmp_path, kept):
    (tmp_path / "a").write_bytes(random_agent().to_bytes()[:kept])
    with pytest.raises(InputError, match="truncated"):
        load_agent(tmp_path / "a")


def test_another_programs_safetensors_are_refused(tmp_path):
    safetensors.numpy.save_file({"w": np.zeros(3)}, tmp_path / "a")
    with pytest.raises(InputError, match="not a Throwdown agent"):
        load_agent(tmp_path / "a")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d, w: d.update(version=5), "format 5.*upgrade"),
        (lambda d, w: d.pop("network"), "lacks 'network'"),
        (lambda d, w: d["network"].update(hidden=8), "do not fit"),
        (lambda d, w: d["network"].update(hidden=10**6), "width"),
        (lambda d, w: d["observation"].update(last_moves=99), "last moves"),
        (lambda d, w: d["observation"]["bank"]["families"]["sums"].update(predictors=["top q"]), "not a predictor"),
        (lambda d, w: d["observation"]["bank"]["families"]["sums"].update(predictors=["top t"] * 999), "room"),
        (lambda d, w: w.update({"head.bias": w["head.bias"] * np.nan}), "not finite"),
        (lambda d, w: d.update(steps=float("inf")), "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        load_agent(rewritten(tmp_path / "a", change))


def test_an_agent_plays_any_rules_with_its_moves_and_no_others(tmp_path):
    random_agent().save(path := tmp_path / "a.safetensors")
    for rules in ("hundred", "kaggle", "classic:rounds=5000"):
        assert play_match(path, "rock", rules, seed=1).rounds == parse_rules(rules).rounds
    with pytest.raises(InputError, match="trained with 3 moves"):
        play_match(path, "rock", "dynamite")
