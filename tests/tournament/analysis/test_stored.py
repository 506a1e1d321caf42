import json
import math
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.agents.random_agents import random_agent
from tests.tournament.players import Scripted, scripted
from throwdown import InputError
from throwdown.agents.entrant import AgentPlayer, agent_entrant
from throwdown.game.entrant import FactoryEntrant
from throwdown.tournament import evaluate, play_tournament
from throwdown.tournament.analysis import forecast_scores, load_results
from throwdown.tournament.results.plots import chart_bytes

OLD_EVALUATION = Path(__file__).parent / "fixtures/evaluation-version-1"
TESTS = Path(__file__).parents[2]


def mean_nets(results):
    return {(each.player, each.opponent): each.nets.mean() for each in load_results(results).pairings}


def test_an_evaluation_of_the_first_release_is_read_without_its_further_matches():
    stored = json.loads((OLD_EVALUATION / "results.json").read_text())
    expected = {(each["player"], name): score["net"] for each in stored for name, score in each["opponents"].items()}
    assert mean_nets(OLD_EVALUATION) == expected
    difference = load_results(OLD_EVALUATION).compare("champion", "rock")
    assert difference.net.value == stored[0]["population_return"] - stored[1]["population_return"]
    scores = forecast_scores(OLD_EVALUATION, TESTS / "release/fixtures/champion-classic.safetensors")
    assert scores["champion"].opponents["paper"].accuracy.value > 0.9


def test_a_tournament_of_the_first_release_is_read():
    assert len(net_by_round(TESTS / "tournament/fixtures/version-1")) == 2


def test_only_the_current_entries_of_a_resumed_tournament_count(tmp_path):
    for mine, third in (("paper", "scissors"), ("scissors", "scissors"), ("paper", "cycle")):
        players = [{"mine": mine}, "rock", third]
        played = play_tournament(players, "hundred", matches=2, seed=1, out=tmp_path, resume=True)
        assert mean_nets(tmp_path) == mean_nets(played)


def test_an_unfinished_and_damaged_tournament_is_read_as_far_as_it_goes(tmp_path, caplog):
    play_tournament(["rock", "paper", "scissors"], "hundred", matches=1, out=tmp_path)
    (tmp_path / "results.json").unlink()
    log = tmp_path / "matches.jsonl"
    log.write_bytes(b"[]\n" + log.read_bytes()[:-9])
    assert mean_nets(tmp_path) == {("paper", "rock"): 100, ("rock", "scissors"): 100}
    assert "unfinished: it has 2 of 3 matches" in caplog.text


def test_net_by_round_shows_when_a_player_adapts(tmp_path):
    play_tournament([scripted("late", "SSSRRP"), "rock"], "classic:rounds=12", matches=2, out=tmp_path)
    curves = net_by_round(tmp_path)
    figures = [(span.first, span.last, span.net.value) for span in curves["late"]]
    assert figures == [(1, 1, -1), (2, 2, -1), (3, 5, -1 / 3), (6, 10, 1), (11, 12, 1)]
    assert [span.net.value for span in net_by_round(tmp_path, "ROCK", width=6)["rock"]] == [1 / 3, -1]


@pytest.mark.parametrize("rules", ["dynamite:rounds=40,target=0,sticks=5", "weighted:rounds=40,noise=0.2"])
def test_one_span_of_a_whole_match_is_the_population_return(tmp_path, rules):
    against = {"random": 3, scripted("first", [0]): 1}
    [evaluation] = evaluate(scripted("second", [1]), against, rules, matches=4, seed=1, out=tmp_path)
    [span] = net_by_round(tmp_path, width=40)["second"]
    expected = evaluation.population_return
    assert (40 * span.net.value, 40 * span.net.ci95) == pytest.approx((expected.value, expected.ci95))


def test_an_opponent_that_crashes_does_not_make_a_player_seem_to_learn():
    crasher = scripted("crasher", [1] * 20 + [ValueError()])
    curve = net_by_round(evaluate("rock", [crasher, "scissors"], "hundred:invalid=forfeit", matches=2))["rock"]
    assert [(span.net.value, span.matches) for span in curve] == [(1, 2)] * 7


def test_a_span_is_its_points_over_its_rounds_where_matches_end_at_different_rounds():
    # Rock takes its 11 points in 11 rounds from scissors, and loses a point in every other round to `slow`.
    results = evaluate("rock", ["scissors", scripted("slow", "RP" * 10)], "kaggle:rounds=20,target=11", matches=2)
    early, late = net_by_round(results, width=10)["rock"]
    assert (early.net.value, early.reached) == ((10 - 5) / 20, 1)
    assert (late.net.value, late.reached) == pytest.approx(((1 - 5) / 11, 11 / 20))
    lines = results.plot("by-round", width=10).axes[0].lines
    assert [list(line.get_xdata()) for line in lines] == [[5.5]]


def test_a_plot_keeps_names_as_text(tmp_path):
    play_tournament([scripted("_<b>&$x$\x1b", "P"), "rock"], "hundred", matches=2, out=tmp_path)
    for width in (None, 10):
        picture = ElementTree.fromstring(chart_bytes(load_results(tmp_path).plot("by-round", width=width), "svg"))
        assert "_<b>&$x$\\x1b" in picture.itertext()


def test_forecasts_are_scored_as_worked_by_hand(tmp_path):
    class Guesser(Scripted):
        expected = (0.4, 0.4, 0.2)

    guesser = FactoryEntrant(lambda: Guesser("P"), "guesser")
    play_tournament([guesser, scripted("a", "RS"), scripted("z", "P")], "classic:rounds=4", matches=1, out=tmp_path)
    scores = forecast_scores(tmp_path, guesser)["guesser"]
    assert {name: each.accuracy.value for name, each in scores.opponents.items()} == {"a": 0.125, "z": 0.5}
    assert scores.opponents["a"].log_loss.value == pytest.approx(-(math.log(0.4) + 3 * math.log(0.2)) / 4)
    assert scores.overall.accuracy.value == 0.3125
    with pytest.raises(InputError, match="has no forecast"):
        forecast_scores(tmp_path, scripted("a", "RS"))


def test_an_agent_shown_its_match_again_forecasts_as_it_did_then(tmp_path, caplog):
    chances, rules, path = [], "classic:rounds=30,noise=0.2", tmp_path / "agent.safetensors"

    class Watched(AgentPlayer):
        def result(self, you, them, outcome):
            chances.append(self.expected[them])
            super().result(you, them, outcome)

    (agent := random_agent(observation="moves")).save(path)
    playing = {"against": "abbey", "rules": rules, "matches": 1, "seed": 1, "exploitability": False}
    evaluate(lambda: Watched(agent_entrant(agent)), **playing)
    evaluate(path, out=tmp_path / "scores", **playing)
    assert forecast_scores(tmp_path / "scores")[str(path)].overall.log_loss.value == pytest.approx(
        -np.log(chances).mean()
    )
    random_agent(observation="moves", seed=1).save(path)
    with caplog.at_level("INFO", "throwdown"):
        assert forecast_scores(tmp_path / "scores") == {}
    assert "has changed" in caplog.text


def test_results_in_memory_keep_their_moves_up_to_a_limit(monkeypatch):
    monkeypatch.setattr("throwdown.tournament.results.storage.store.SPOOL_MEMORY_BYTES", 100)
    kept = pickle.loads(pickle.dumps(evaluate(lambda: Scripted("P"), "rock", "hundred", matches=1)))
    assert list(kept.pairings[0].moves()) == [(b"\1" * 100, b"\0" * 100)]
    monkeypatch.setattr("throwdown.tournament.results.storage.store.MAX_SPOOL_BYTES", 300)
    results = evaluate("paper", "rock", "hundred", matches=2)
    assert results[0].population_return.value == 100
    with pytest.raises(InputError, match="with `out`"):
        net_by_round(results)


def net_by_round(results, *players, **options):
    return load_results(results).curves(*players, **options)
