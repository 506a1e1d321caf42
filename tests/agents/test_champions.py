"""Guards against a change that weakens the shipped agents. docs/results.md has the real measurements."""

import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest

from tests.release.seeded import champion
from throwdown import export_agent, parse_rules
from throwdown.agents import load_agent
from throwdown.agents.names import SHIPPED
from throwdown.roster import resolve_one
from throwdown.support.errors import InputError
from throwdown.tournament import evaluate, evaluate_recorded, play_match

OTHER_GAMES = "lizard-spock", "well", "weighted"


def scores(against, rules, matches):
    return evaluate("champion", against, rules, matches=matches, seed=1, exploitability=False)[0]


@pytest.mark.parametrize("name", ["classic", "dynamite", "memory", "dilemma"])
def test_each_is_under_two_megabytes(name):
    assert (SHIPPED / f"{name}.safetensors").stat().st_size < 2_000_000


@pytest.mark.parametrize(("name", "rules"), [("memory", "classic"), *(("champion", game) for game in OTHER_GAMES)])
def test_the_agent_for_any_table_beats_learners_that_it_never_met(name, rules):
    (evaluation,) = evaluate(name, ["mrugesh", "markov"], rules, matches=1, seed=1, exploitability=False)
    assert load_agent(name, rules).digest() == load_agent("memory").digest()
    assert not any(score.trained_against for score in evaluation.opponents.values())
    assert evaluation.opponents["mrugesh"].net.value > 600 and evaluation.opponents["markov"].net.value > 250


def test_a_file_or_folder_named_memory_comes_before_the_shipped_agent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert resolve_one("Memory:max_loss=3", "classic").max_loss == 3
    shutil.copytree(Path(__file__).parents[1] / "training/fixtures/run-v1", "memory")
    assert resolve_one("memory", "classic").agent.steps == load_agent("./memory").steps < 10_000


@pytest.mark.parametrize(
    ("rules", "cause"), [("battle", 'train the config "quick"'), ({"payoffs": [[0] * 3] * 3}, "nothing to win")]
)
def test_a_game_with_no_champion_says_why(rules, cause):
    with pytest.raises(InputError, match=f"has no champion.*{cause}"):
        load_agent("champion", rules)


def table_rules(table, names="abcdefghijklmnopqrstuvwxy", **fields):
    return {"moves": list(names[: len(table)]), "payoffs": np.asarray(table).tolist(), **fields}


@pytest.mark.parametrize("moves", [3, 4, 7])
def test_it_plays_alike_whatever_the_moves_names_and_order_and_the_payoffs_units(moves):
    rng, agent = np.random.default_rng(moves), load_agent("memory")
    stakes, order = rng.uniform(1, 3, (moves, moves)).round(3), rng.permutation(moves)
    table = stakes - stakes.T
    # Each side begins with a move of its own, since before that nothing tells two unseen moves apart.
    mine, theirs = rng.integers(moves, size=40), np.resize([0, 1, 1, 2], 40)
    first = agent.policy(mine.tolist(), theirs.tolist(), table_rules(table))
    renumbered = [order.argsort()[each].tolist() for each in (mine, theirs)]
    second = agent.policy(*renumbered, table_rules(100 * table[order][:, order], "zyxwvut"))
    assert first.forecast.max() > 0.6
    assert second.forecast == pytest.approx(first.forecast[order], abs=0.02)
    assert second.mix == pytest.approx(first.mix[order], abs=0.05)


@pytest.mark.parametrize("seat", [1, 2])
def test_in_pennies_the_champion_beats_learners_from_either_seat(seat):
    evaluation = scores(["abbey", "mrugesh", "markov", "history-match", "bandit"], f"pennies:seat={seat}", 2)
    assert min(score.utility.value for score in evaluation.opponents.values()) > 30


@pytest.mark.parametrize("opponent", ["grudger", "defector", "random", "cycle:moves=CCD"])
def test_the_dilemma_champion_plays_the_same_game_under_other_units_names_and_order(opponent):
    usual = play_match("champion", opponent, "dilemma", seed=1)
    rounds = [list(moves[:60]) for moves in usual.moves]
    agent, reversed_game = load_agent("champion", "dilemma"), table_rules([[10, 50], [0, 30]], "dc", rounds=200)
    flipped = agent.policy(*([1 - move for move in moves] for moves in rounds), reversed_game)
    assert flipped.mix[::-1] == pytest.approx(agent.policy(*rounds, "dilemma").mix, abs=1e-5)


def test_a_trace_of_noise_barely_changes_the_dilemma_champion():
    assert scores("grudger", "dilemma:noise=0.0001", 10).population_return.value > 550


def test_the_champion_beats_the_roshambo_bots_without_having_met_them():
    evaluation = scores("roshambo", "classic", 1)
    assert evaluation.population_return.value > 325
    assert not any(score.trained_against for score in evaluation.opponents.values())


def test_the_champion_reads_held_back_people_better_than_the_first_one():
    new, first = evaluate_recorded(["champion", champion("classic")], "people:experiment=2,held_back=true")
    assert new.net.value > first.net.value + 10


def test_the_champion_wins_nine_in_ten_decisive_rounds_from_each_freecodecamp_bot():
    assert min(score.decisive_win_rate for score in scores("fcc", "classic", 2).opponents.values()) > 0.9


@pytest.mark.parametrize("rules", ["dynamite", "dynamite-strict"])
def test_the_dynamite_champion_beats_the_kata_bots(rules):
    evaluation = scores(["dynamite-on-draw", "guesstimater"], rules, 5)
    assert [score.match_win_rate for score in evaluation.opponents.values()] == [1, 1]


def test_the_dynamite_champion_leaves_dynamite_out_of_its_history_matching():
    families = load_agent(SHIPPED / "dynamite.safetensors").observation.bank.families.values()
    matchers = [name for family in families for name in family.predictors if " latest " in name or " longest " in name]
    assert matchers
    assert all(name.endswith(" classic") for name in matchers)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_the_dilemma_champion_outscores_tit_for_tat(noise):
    champion, baseline = evaluate(
        ["champion", "tit-for-tat"], "generated", f"dilemma:noise={noise}", matches=30, seed=1
    )
    assert champion.population_return.value > baseline.population_return.value + 30


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("opponent", ["tit-for-tat", "generated:machine", "cycle:moves=CCD"])
def test_the_dilemma_champion_plays_alike_in_a_match_of_any_length(noise, opponent):
    short, usual, long = (
        play_match("champion", opponent, f"dilemma:noise={noise},rounds={rounds}", seed=1).moves[0]
        for rounds in (30, 200, 1000)
    )
    assert (short, usual) == (long[:30], long[:200])


def test_the_dilemma_champion_does_not_count_to_the_end_of_its_training_matches():
    assert set(play_match("champion", "grudger", "dilemma:rounds=1000", seed=1).moves[0]) == {0}


@pytest.mark.parametrize("rules", ["dilemma", "stag-hunt"])
def test_the_dilemma_champion_is_never_the_first_to_defect(rules):
    assert scores("grudger", rules, 300).move_shares[parse_rules(rules).game.names[0]] == 1


def test_the_dilemma_champion_exports_as_onnx_for_a_game_with_other_names(tmp_path):
    export_agent("champion", "onnx", tmp_path / "model.onnx", rules=table_rules([[10, 50], [0, 30]], "dc"))
    assert onnx.load(tmp_path / "model.onnx").graph.output[0].name == "policy"
