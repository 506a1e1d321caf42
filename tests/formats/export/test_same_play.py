"""An export plays the product's strategy."""

import runpy
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from tests.formats.export.contest import (
    TOLERANCE,
    Turncoat,
    environment_for,
    export,
    mixes_of_both,
    product_mixes,
    referee_command,
    refereed,
    win_rate,
)
from tests.training.tiny import LSTM, tiny
from throwdown.agents.entrant import champion_entrant
from throwdown.engine.program import CompiledPlayer
from throwdown.formats import load_entries
from throwdown.formats.export import export_agent
from throwdown.game.rules import parse_rules
from throwdown.opponents.zoo import zoo_entrant
from throwdown.tournament.play.match import play_match
from throwdown.training.run import train

SHORT_DYNAMITE = "dynamite-strict:target=40,sticks=8"


def test_the_bare_python_has_numpy_and_nothing_else(python, tmp_path):
    modules = ["numpy", "throwdown", "numba", "scipy", "safetensors"]
    runs = [subprocess.run([python, "-c", f"import {name}"], cwd=tmp_path, capture_output=True) for name in modules]
    assert [run.returncode for run in runs] == [0, 1, 1, 1, 1]


# They share the agent's source, so only one needs a long match.
@pytest.mark.parametrize(("format", "rounds"), [("fcc", 100), ("kaggle", 30), ("ruby", 30), ("c", 30)])
def test_the_champion_mixes_as_in_the_product(format, rounds, champion, python, tmp_path):
    exported, product = mixes_of_both(champion, format, tmp_path, python, f"classic:rounds={rounds}")
    assert exported.shape == (rounds, 3) and product.max() > 0.8
    np.testing.assert_allclose(exported, product, atol=TOLERANCE)


def test_a_dynamite_agent_mixes_as_in_the_product(untrained, python, tmp_path):
    agent = untrained("dynamite", "predictors", "lstm", "response")
    exported, product = mixes_of_both(agent, "softwire", tmp_path, python, SHORT_DYNAMITE)
    assert len(exported) >= 40 and product[:, 3].max() > 0
    np.testing.assert_allclose(exported, product, atol=TOLERANCE)


@pytest.mark.parametrize("format", ["pltw", "carykh"])
def test_a_dilemma_agent_plays_as_in_the_product_under_its_contests_referee(format, untrained, python, tmp_path):
    rules = parse_rules(f"{format}:rounds=60")
    agent = champion_entrant(rules, {})
    opponents = [CompiledPlayer(zoo_entrant("random")) for _ in range(2)]
    exported, product = mixes_of_both(agent, format, tmp_path, python, rules, opponents)
    assert exported.shape == (120, 2) and np.ptp(product[:, 0]) > 0.05
    np.testing.assert_allclose(exported, product, atol=TOLERANCE)
    assert export_agent(agent, format, tmp_path / "entry.py", "Ours").spec == format
    (entry,) = load_entries(str(tmp_path / "entry.py"))
    assert (entry.format, entry.author) == (format, "Ours" if format == "pltw" else "")


def test_the_guard_carries_over(python, tmp_path):
    rules = parse_rules("classic:rounds=40")
    exported, product = mixes_of_both(champion_entrant(rules, {"max_loss": "0.5"}), "fcc", tmp_path, python, rules)
    np.testing.assert_allclose(exported, product, atol=TOLERANCE)
    # Its first bet is at most 0.3 of 0.7 of the allowance.
    assert max(exported[0] - np.roll(exported[0], 1)) <= 0.105 + 1e-9


@pytest.mark.parametrize(
    ("trained", "exported_for", "played"),
    [("classic", None, "kaggle:rounds=60"), ("dynamite", SHORT_DYNAMITE, "dynamite:target=40,sticks=8")],
)
def test_a_player_export_makes_the_agents_very_moves(trained, exported_for, played, untrained, tmp_path):
    agent = untrained(trained, "predictors", head="response")
    path, _ = export(agent, "player", tmp_path, exported_for)
    entry = runpy.run_path(path)["Entry"]()
    original, copy = (play_match(player, Turncoat, played, seed=3) for player in (agent, lambda: entry))
    assert copy.faults == (None, None) and copy.moves == original.moves
    product = product_mixes(agent, parse_rules(played), zip(*copy.moves, strict=True))
    np.testing.assert_allclose(entry.agent_match.mix, product[-1], atol=TOLERANCE)


def test_the_champion_passes_free_code_camp_in_one_process(champion, python, tmp_path):
    # The export draws from the system, so this keeps the matches the same from run to run.
    path, rules = export(champion, "fcc", tmp_path, "classic:rounds=60")
    path.write_text(path.read_text().replace("os.urandom(8)", "bytes(8)"))
    with refereed(referee_command("fcc", path, rules, python), tmp_path / "log", environment_for(python)) as play:
        for name in ("quincy", "abbey", "kris", "mrugesh"):
            with zoo_entrant(name).player() as opponent:
                assert win_rate(play(opponent, rules)) >= 0.6, name


@pytest.mark.parametrize("rules", ["lizard-spock:rounds=60", "pennies:rounds=60,seat=2", "chicken:rounds=60,noise=0.1"])
def test_each_champion_as_a_player_mixes_as_in_the_product(rules, tmp_path):
    agent = champion_entrant(rules := parse_rules(rules), {})
    path, _ = export(agent, "player", tmp_path, replace(rules.seatings[0].from_seat(1), seat=0))
    entry, mixes = runpy.run_path(path)["Entry"](), []
    entry.result = lambda *told, tell=entry.result: (mixes.append(entry.agent_match.mix.copy()), tell(*told))
    played = play_match(lambda: entry, "markov", rules, seed=3)
    np.testing.assert_allclose(mixes, product_mixes(agent, rules, zip(*played.moves, strict=True)), atol=1e-4)


@pytest.mark.parametrize("signs", [3, 4, 7])
def test_one_kaggle_export_of_memory_plays_kaggles_game_with_any_number_of_signs(signs, tmp_path):
    export_agent("memory", "kaggle", tmp_path / "entry.py", trial=False)
    agent, reward, last = [each for each in runpy.run_path(tmp_path / "entry.py").values() if callable(each)][-1], 0, {}
    for step in range(50):
        mine = agent({"step": step, **last}, {"signs": signs, "episodeSteps": 1000})
        last = {"lastOpponentAction": (theirs := (signs - 1, 1)[step % 2])}
        # As in Kaggle's source.
        reward += np.sign(theirs - mine if (mine + theirs) % 2 == 0 else mine - theirs)
    assert reward > 30


def test_under_our_referee_a_kaggle_export_plays_the_game_that_it_was_exported_for(tmp_path):
    export_agent("champion", "kaggle", tmp_path / "entry.py", rules="lizard-spock", trial=False)
    assert play_match(tmp_path / "entry.py", "cycle:moves=LOR", "lizard-spock:rounds=50", seed=1).wins[0] > 35


def test_a_network_of_ones_own_goes_into_a_python_export_with_its_graph(tmp_path):
    run = train(
        tiny("observation=moves", "rules=well:rounds=30", f"network.factory={LSTM}", "steps=256"), tmp_path / "run"
    )
    export_agent(run, "player", tmp_path / "entry.py", "Entry")
    original, copy = (play_match(each, "markov", "well:rounds=30", seed=3) for each in (run, tmp_path / "entry.py"))
    assert copy.faults == (None, None) and copy.moves == original.moves
