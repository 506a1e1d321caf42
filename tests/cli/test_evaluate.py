from dataclasses import replace

from tests.agents.random_agents import save_untrained_agent
from tests.cli.running import throwdown
from tests.tournament.players import scripted
from throwdown.agents.run_folder import AGENT_FILE, checkpoint_folder
from throwdown.cli.scores import print_evaluations
from throwdown.game.rules import parse_rules
from throwdown.roster import resolve
from throwdown.tournament import evaluate


def test_json_has_an_entry_for_each_player():
    results = throwdown("evaluate", "rock", "paper", "--against", "scissors", "--against", "rock", "--json").json
    figures = [
        [each[key] for key in ("player", "population_return", "exploitability", "aggregate")] for each in results
    ]
    assert figures == [["rock", 500, 0, 500], ["paper", 0, 1000, -1000]]
    expected = {"net": 1000, "ci95": 0, "match_win_rate": 1, "decisive_win_rate": 1, "forfeits": 0}
    assert expected.items() <= results[0]["opponents"]["scissors"].items()


def test_it_says_pass_or_fail_against_freecodecamp():
    assert "freeCodeCamp: fail" in throwdown("evaluate", "ngram", "--against", "fcc").out
    assert "freeCodeCamp: pass" in throwdown("evaluate", "iocaine", "--against", "fcc", "--matches", 2, "--seed", 0).out
    assert "freeCodeCamp" not in throwdown("evaluate", "ngram", "--against", "kris").out


def test_each_checkpoint_is_scored(tmp_path):
    for steps in (10, 20):
        save_untrained_agent(checkpoint_folder(tmp_path, steps) / AGENT_FILE)
    results = throwdown("evaluate", tmp_path, "--checkpoints", "--against", "rock", "-m", 10, "--json").json
    assert [each["player"] for each in results] == [f"{tmp_path}@10", f"{tmp_path}@20"]


def test_it_names_the_rules_and_marks_who_is_guarded(tmp_path):
    agent = save_untrained_agent(tmp_path / "a.safetensors")
    arguments = "evaluate", agent, f"{agent}:max_loss=off", "rock", "--against", f"{agent}:max_loss=3", "--matches", 1
    out = throwdown(*arguments, "--rules", "hundred").out
    for text in ("(max_loss 10)", "unguarded", "(max_loss 3)", "Rules hundred", "other rules: classic", "only some"):
        assert text in out
    assert throwdown("evaluate", agent, "--against", "rock", "--matches", 1).out.endswith("guarded (max_loss 10).\n")
    marks = [(each["rules"], each["trained_rules"], each["guarded"]) for each in throwdown(*arguments, "--json").json]
    assert marks == [("classic", "classic", True), ("classic", "classic", False), ("classic", None, False)]


def test_it_scores_on_recorded_games(tmp_path):
    (games := tmp_path / "games.csv").write_text("person_moves,bot_moves\nRRR,PPP\nR-S,PPP\n")
    [scored] = throwdown("evaluate", "paper", "--recorded", games, "--json").json
    assert (scored["net"], scored["matches"], scored["forecast_accuracy"]) == (1.5, 2, None)
    assert "--against" in throwdown("evaluate", "paper", "--recorded", games, "--against", "rock").err


def test_it_counts_invalid_moves(capsys):
    [scored] = evaluate(scripted("lizard", [9, 9, 0]), "rock", "hundred", matches=3)
    assert scored.to_json()["opponents"]["rock"]["invalid_moves"] == 6
    print_evaluations([scored])
    assert "lizard gave no valid move in 6 rounds" in capsys.readouterr().out


def test_only_the_whole_benchmark_is_printed_beside_greenbergs_figures(capsys):
    [scored] = evaluate("rock", "paper", matches=1)
    bots = {bot.name: scored.opponents["paper"] for bot in resolve("roshambo", "classic")}
    whole = replace(scored, opponents=bots)
    for other in (replace(whole, rules=parse_rules("kaggle")), replace(whole, opponents=dict(list(bots.items())[1:]))):
        print_evaluations([other])
    assert "Greenberg" not in capsys.readouterr().out
    print_evaluations([whole], by_opponent=False)
    assert "284.5" in capsys.readouterr().out


def test_where_both_can_gain_recordings_rank_by_the_forecast(tmp_path):
    (games := tmp_path / "games.csv").write_text("person_moves,bot_moves\nCCCDC,CCDCC\n")
    command = "evaluate", "defector", "cooperator", "tit-for-tat", "--rules", "dilemma", "--recorded", games
    scores = [
        [each[key] for key in ("player", "forecast_accuracy", "net")] for each in throwdown(*command, "--json").json
    ]
    assert scores == [["tit-for-tat", 1, 14], ["cooperator", 0.8, 12], ["defector", 0.2, 21]]
    assert "a recording cannot react" in throwdown(*command).out
