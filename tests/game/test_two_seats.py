"""Games whose seats differ, from the file to the results."""

import json
import logging

import gymnasium
import numpy as np
import pytest

import throwdown as td
from tests.agents.random_agents import random_agent
from tests.cli.running import throwdown
from throwdown.game.rules import parse_rules, stored_rules

HOLIDAY = {"moves": ["beach", "hills"], "payoffs": [[[2, 1], [0, 0]], [[0, 0], [1, 2]]], "rounds": 20}
PENALTY = {
    "name": "penalty",
    "moves": ["left", "middle", "right"],
    "other_moves": ["dive", "stay"],
    "payoffs": [[-1, 1], [2, -3], [0.5, 1]],
    "zero_sum": True,
    "rounds": 40,
}


class Last(td.Player):
    def choose(self):
        return self.match.legal_moves[-1]

    def result(self, you, them, outcome):
        assert {you.name, them.name} <= {"RIGHT", "STAY", "LEFT", "DIVE"}


def test_each_seat_scores_its_own_cell():
    assert td.play_match("always:move=beach", "always:move=beach", HOLIDAY).score == (40, 20)
    assert td.play_match("always:move=beach", "always:move=beach", HOLIDAY | {"seat": 2}).score == (20, 40)
    assert td.play_match("always:move=middle", "always:move=stay", PENALTY).score == (-120, 120)
    assert td.play_match(Last, Last, PENALTY).score == (40, -40)


def test_pairs_that_are_symmetric_make_the_symmetric_game():
    pairs = parse_rules({"moves": ["cooperate", "defect"], "payoffs": [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]})
    assert pairs.game == parse_rules("dilemma").game and pairs.seatings == (pairs,)


@pytest.mark.parametrize("rules", [HOLIDAY, PENALTY, PENALTY | {"seat": 2}, "pennies:seat=2", "battle", "shapley"])
def test_the_rules_survive_being_stored(rules):
    rules = parse_rules(rules)
    assert stored_rules(json.loads(json.dumps(rules.to_json()))) == rules


def test_a_single_table_that_looks_like_pennies_says_how_it_was_read(caplog):
    with caplog.at_level(logging.INFO, "throwdown"):
        rules = parse_rules({"moves": ["heads", "tails"], "payoffs": [[1, -1], [-1, 1]]})
    assert not rules.is_zero_sum and "zero_sum: true" in caplog.text
    told = parse_rules({"moves": ["heads", "tails"], "payoffs": [[1, -1], [-1, 1]], "zero_sum": True})
    assert told.game == parse_rules("pennies").game


@pytest.mark.parametrize(
    ("payoffs", "cause"),
    [
        ([[[2, 1], 0], [[0, 0], [1, 2]]], '"beach" against "hills" has one number'),
        ([[2, 0], [[0, 1], 1]], '"hills" against "beach" has a pair'),
        ([[[2, 1], [0, 0]], [[0, 0]]], '"hills"'),
        ([[[2, 1, 3], [0, 0]], [[0, 0], [1, 2]]], '"beach" against "beach"'),
    ],
)
def test_a_bad_table_names_its_cell(payoffs, cause):
    with pytest.raises(td.InputError, match=cause):
        parse_rules(HOLIDAY | {"payoffs": payoffs})


def test_a_tournament_plays_both_seatings_equally_and_is_read_back_by_seat(tmp_path):
    played = td.play_tournament([{"last": Last}, "always"], PENALTY, matches=3, seed=1, out=tmp_path / "t")
    for results in played, td.load_results(tmp_path / "t"):
        assert results.matches_table()["first_seat"].tolist() == [1, 2, 1, 2]
        # Left against stay, and then right against dive.
        assert results.cross_table(seat=1).loc["always", "last"] == 40
        assert results.cross_table(seat=2).loc["always", "last"] == -20
        assert results.cross_table(seat=1).loc["last", "always"] == 20
        row = results.table().loc["always"]
        assert (row["population_return"], row["return_in_seat_1"], row["return_in_seat_2"]) == (10, 40, -20)
        assert (row["chose_left"], row["chose_dive"], row["chose_stay"]) == (0.5, 0.5, 0)
        assert results.by_round("always")["net"].tolist() == pytest.approx([0.25] * 6)
    assert played.standings[0].population_return.ci95 == 0


def test_an_evaluation_can_keep_to_one_seat():
    (evaluation,) = td.evaluate("always:move=stay", "always:move=middle", PENALTY | {"seat": 2}, matches=2, seed=1)
    assert evaluation.population_return.value == 120
    with pytest.raises(td.InputError, match="both seats"):
        td.play_tournament(["random", "always"], "pennies:seat=1")


@pytest.mark.parametrize("rules", [PENALTY, "pennies", "battle", "shapley"])
def test_the_zoo_and_the_generated_bots_play_either_seat(rules):
    rules = parse_rules(rules).with_rounds(30)
    (evaluation,) = td.evaluate("markov", ["zoo", "generated"], rules, matches=4, seed=1, exploitability=False)
    assert len(evaluation.opponents) > 15
    assert not any(score.forfeits for score in evaluation.opponents.values())


def test_a_file_and_the_commands_take_each_seats_own_moves(tmp_path):
    (game := tmp_path / "penalty.yaml").write_text(json.dumps(PENALTY))
    source = "from throwdown import Player\n\nclass Echo(Player):\n    def choose(self):\n"
    source += "        seen = self.match.their_moves\n        return seen[-1].counter if seen else 0\n"
    (bot := tmp_path / "echo.py").write_text(source)
    first = throwdown("match", bot, "always:move=stay", "--rules", game, "--json").json
    second = throwdown("match", "always:move=middle", bot, "--rules", game, "--json").json
    assert (first["score"], second["score"]) == ([40, -40], [2 - 3 * 39, 3 * 39 - 2])


def test_the_equilibrium_bot_secures_the_games_value_from_either_seat():
    rules = {"payoffs": (np.array([[3, -1], [-1, 1]]), np.array([[-3, 1], [1, -1]])), "rounds": 20_000}
    for seat, value in (1, 1 / 3), (2, -1 / 3):
        mean = td.play_match("equilibrium", "markov", rules | {"seat": seat}, seed=1).score[0] / 20_000
        assert mean == pytest.approx(value, abs=0.04)


@pytest.mark.parametrize("seat", [1, 2])
def test_an_environment_names_each_sides_own_moves(seat):
    env = gymnasium.make(
        "throwdown.envs:throwdown/Match-v0", rules=PENALTY | {"seat": seat}, opponents=Last, render_mode="ansi"
    )
    env.reset(seed=1)
    env.step(0)
    assert ("left v stay", "dive v right")[seat - 1] in env.render()


def test_an_agent_that_trained_in_one_seat_takes_it_on_either_side(tmp_path):
    random_agent(PENALTY | {"seat": 2}, "moves").save(path := tmp_path / "keeper.safetensors")
    assert (td.play_match(path, "random").seat, td.play_match("random", path).seat) == (2, 1)
    assert td.play_tournament([path, "random"], matches=2).rules.seat == 0


def test_a_kaggle_export_plays_both_seats_and_no_other_game(tmp_path):
    td.export_agent("champion", "kaggle", path := tmp_path / "entry.py", rules="pennies", trial=False)
    assert min(td.play_match(path, "cycle", f"pennies:seat={seat},rounds=40", 1).score[0] for seat in (1, 2)) > 20
    assert "exported for another game" in td.play_match(path, "cycle", "weighted:rounds=2").faults[0]
