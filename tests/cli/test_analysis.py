from pathlib import Path

import pytest

from tests.agents.random_agents import save_untrained_agent
from tests.cli.running import throwdown

QUICKLY = "-m", 20, "--matches", 2, "--seed", 1, "--workers", 1


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    throwdown("tournament", "rock", "paper", "scissors", "copycat", *QUICKLY, "--out", "stored")


def test_ratings_are_the_same_from_players_results_or_the_cross_table():
    played = throwdown("ratings", "rock", "paper", "scissors", "copycat", *QUICKLY, "--json").json
    assert throwdown("ratings", "stored", "--json").json == played
    tabled = throwdown("ratings", "stored/cross_table.csv", "--json").json
    assert {each["player"]: each["nash_average"] for each in tabled} == {
        each["player"]: each["nash_average"] for each in played
    }
    assert " ± " in throwdown("ratings", "stored").out


def test_compare_plays_or_reads():
    ran = throwdown("compare", "paper", "scissors", "--against", "rock", *QUICKLY)
    assert "paper less scissors: +40.0 ± 0.0 a match; paper is ahead" in ran.out
    read = throwdown("compare", "paper", "scissors", "--results", "stored", "--json").json
    assert read["opponents"]["rock"] == {"difference": 40, "ci95": 0}


def test_analyse_plays_or_reads_and_finds_an_agent_that_has_moved():
    save_untrained_agent(Path("a.safetensors"))
    played = throwdown("analyse", "a.safetensors", "paper", "--against=rock", *QUICKLY, "--out=scores", "--json").json
    assert [span["net"] for span in played[1]["net_by_round"]] == [1] * 5
    assert [each["forecasts"] and list(each["forecasts"]["opponents"]) for each in played] == [["rock"], None]
    assert throwdown("analyse", "scores", "--json").json == played
    Path("a.safetensors").rename("b.safetensors")
    assert "--agent" in throwdown("analyse", "scores").err
    assert "Forecasts of a.safetensors" in throwdown("analyse", "scores", "--agent=b.safetensors", "--plot=net.svg").out
    assert "Net a round" in Path("net.svg").read_text()
    assert throwdown("analyse", "scores", "--plot=net.svg").code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ratings stored --matches 3", "these results are stored"),
        ("ratings stored rock", "name it alone"),
        ("ratings missing.csv", "cannot read"),
        ("compare stored rock", "--results"),
        ("compare stored stored", "many players"),
        ("compare rock papr --results stored", 'did you mean "paper"'),
        ("compare rock paper --results nowhere", "holds no results"),
        ("analyse stored --width 0", "at least 1"),
        ("analyse stored --opponent kris", "unknown opponent"),
        ("analyse stored --agent kris", "not a player of these results"),
    ],
)
def test_bad_input(arguments, message):
    ran = throwdown(*arguments.split())
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err
