import json

import numpy as np
import pytest

from tests.tournament.players import scripted
from throwdown import InputError, Move
from throwdown.opponents.zoo import zoo_entrant
from throwdown.tournament import evaluate


def test_known_scores_against_freecodecamp():
    [result] = (evaluation.to_json() for evaluation in evaluate("ngram", "fcc", seed=0))
    scores = result["opponents"]
    assert {name: scores[name]["net"] for name in ("quincy", "kris", "abbey")} == {
        "quincy": 992 - 3,
        "kris": 750 - 163,
        "abbey": 422 - 319,
    }
    assert scores["abbey"]["decisive_win_rate"] == pytest.approx(422 / (422 + 319))
    assert (scores["abbey"]["match_win_rate"], scores["abbey"]["ci95"], scores["abbey"]["forfeits"]) == (1, 0, 0)
    assert (scores["kris"]["fcc_pass"], scores["abbey"]["fcc_pass"], result["fcc_pass"]) == (True, False, False)
    assert result["population_return"] == pytest.approx(np.mean([score["net"] for score in scores.values()]))
    assert (result["exploitability"], result["worst_opponent"]) == (-103, "abbey")
    assert result["aggregate"] == pytest.approx(result["population_return"] + 103)


def test_exploitability_is_free_of_the_bias_that_the_lowest_net_has():
    # Nobody gains anything from a random player, so the truth is 0.
    results = [evaluate("random", ["random"] * 12, "hundred", matches=8, seed=seed)[0] for seed in range(60)]
    assert np.mean([-min(score.net.value for score in each.opponents.values()) for each in results]) > 3.5
    assert abs(np.mean([each.exploitability.value for each in results])) < 0.5
    for figure in ("population_return", "exploitability", "aggregate"):
        assert sum(abs(getattr(each, figure).value) < getattr(each, figure).ci95 for each in results) >= 53


def test_extra_matches_go_to_the_close_contenders(tmp_path):
    # Its four papers in 100 rounds gain less from rock than luck often gives a random player.
    sly = zoo_entrant("cycle:moves=PRRRRRRRRRRRRRRRRRRRRRRRR")
    [result] = evaluate("rock", ["scissors", sly, *["random"] * 6], "hundred", matches=40, seed=0, out=tmp_path)
    assert (result.worst.name, result.exploitability.value) == (sly.name, 4)
    opponents = [json.loads(line)["players"][1] for line in (tmp_path / "matches.jsonl").read_text().splitlines()]
    assert opponents.count("scissors") == 40 < opponents.count(sly.name)
    assert len(opponents) <= 2 * 8 * 40


def test_scores_by_opponent_ignore_the_extra_matches_and_the_players_name():
    arguments = {"against": ["random", "mean", "irrflug"], "matches": 4, "seed": 3}
    full, twin = evaluate(["random", "random"], **arguments)
    [quick] = evaluate("random", exploitability=False, **arguments)
    assert quick.opponents == full.opponents == twin.opponents
    assert (quick.to_json()["exploitability"], quick.to_json()["aggregate"]) == (None, None)


def test_one_match_gives_scores_without_intervals():
    [result] = evaluate("random", ["rock", "paper", "mean"], matches=1)
    assert result.to_json()["opponents"]["rock"]["ci95"] is None
    assert json.dumps(result.to_json(), allow_nan=False)


def test_a_forfeit_counts_the_remaining_rounds_as_lost_and_never_passes():
    beats_quincy = [move.counter for move in (Move.ROCK, Move.PAPER, Move.PAPER, Move.SCISSORS, Move.ROCK)]
    [result] = evaluate(scripted("quitter", [*beats_quincy * 180, None]), "quincy", matches=2)
    score = result.opponents["quincy"]
    assert (score.decisive_win_rate, score.match_win_rate, score.fcc_pass) == (0.9, 0, False)
    assert (score.forfeits, score.own_forfeits, score.forfeit_reason) == (2, 2, "invalid move: None")


def test_opponents_that_a_player_trained_on_are_marked():
    student = zoo_entrant("rock")
    student.trained_against = frozenset({"paper"})
    [result] = evaluate(student, ["paper", "scissors"], matches=1)
    assert [score.trained_against for score in result.opponents.values()] == [True, False]


def test_results_are_not_overwritten(tmp_path):
    evaluate("rock", "paper", matches=1, out=tmp_path)
    with pytest.raises(InputError, match="not empty"):
        evaluate("rock", "scissors", out=tmp_path)
    assert (tmp_path / "opponents.csv").read_text().splitlines()[1].startswith("rock,paper,-1000")


def test_a_dict_names_the_players_and_weighs_the_opponents():
    [result] = evaluate({"ngram": scripted("mine", "S")}, {"paper": 0.75, "rock": 0.25}, "hundred", matches=2)
    assert (result.player, result.population_return.value) == ("ngram", pytest.approx(50))


def test_freecodecamps_pass_mark_is_only_for_its_own_game():
    (evaluation,) = evaluate(["random"], ["kris"], "well:rounds=5", matches=1, exploitability=False)
    assert evaluation.opponents["kris"].fcc_pass is None
