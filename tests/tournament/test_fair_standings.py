"""Standings that luck, a third party's fault or the order of play must not bend."""

import shutil
from pathlib import Path

import pytest

import throwdown as td
from tests.agents.random_agents import random_agent
from throwdown.agents.run_folder import checkpoint_folder
from throwdown.support.tables import Table

FIELD = ["tit-for-tat", "grudger", "defector", "gradual", "cooperator"]
CHANCE = "dilemma:end_chance=0.02,rounds=10000"


def tit_for_tat(defection):
    class Entry(td.Player):
        def choose(self):
            theirs = self.match.their_moves
            return self.match.move(defection if theirs and theirs[-1] == 1 else "cooperate")

    return Entry


def order(results):
    return [standing.player for standing in results.standings if standing.player != "Entry"]


def test_a_crash_leaves_the_others_order_alone_and_does_not_pay():
    sound, crashing = (
        td.play_tournament([tit_for_tat(each), *FIELD], "dilemma", seed=1) for each in ("defect", "typo")
    )
    assert order(crashing) == order(sound) and order(sound)[-1] == "defector"
    assert crashing.table().score["Entry"] < sound.table().score["Entry"]


def test_a_blank_answer_is_invalid_outside_rock_paper_scissors(tmp_path):
    (blank := tmp_path / "blank.py").write_text('# Throwdown moves: stag,hare;\ndef player(prev):\n    return ""\n')
    assert td.play_match(blank, "cooperator", "stag-hunt").score[0] == 0
    assert td.play_match(blank, "cooperator", "stag-hunt:invalid=lose-round,rounds=10").score[0] == 30


@pytest.mark.parametrize("seed", range(3))
def test_where_length_is_luck_figures_are_a_round(seed):
    results = td.play_tournament(["cooperator", "tit-for-tat", "grudger", "defector"], CHANCE, seed=seed, matches=20)
    table = results.cross_table()
    assert (table.drop(index="defector", columns="defector") == 3).all(axis=None)
    assert table.loc["defector", "cooperator"] == 5
    assert set(order(results)[:2]) == {"tit-for-tat", "grudger"} or order(results)[0] == "defector"
    assert list(results.table().average) == sorted(results.table().population_return, reverse=True)
    assert "Score a round" in repr(results)
    difference = td.evaluate(["defector", "tit-for-tat"], "cooperator", CHANCE, seed=seed).compare(
        "defector", "tit-for-tat"
    )
    assert (difference.net.value, difference.per) == (2, "round")


def test_nobody_leads_an_unfinished_tournament_by_having_played_more(tmp_path):
    td.play_tournament(["cooperator", "defector", "grudger"], "dilemma", seed=1, matches=3, out=tmp_path)
    log = tmp_path / "matches.jsonl"
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join(line for line in lines if "defector" not in line or '"number": 0' in line))
    results = td.load_results(tmp_path)
    assert [(each.player, each.average.value) for each in results.standings] == [
        ("defector", 602),
        ("grudger", 399.5),
        ("cooperator", 300),
    ]
    assert results.standings[0].score < results.standings[2].score and "Score a match" in repr(results)


@pytest.mark.parametrize("other", ["cycle:moves=CD", tit_for_tat("defect")])
def test_what_a_player_chose_is_not_what_noise_threw(other, tmp_path):
    played = td.play_tournament(["defector", "cycle:moves=CCCD", other], "dilemma:noise=0.1", seed=1, out=tmp_path)
    for results in played, td.load_results(tmp_path):
        assert results.table().chose_cooperate[["defector", "cycle:moves=CCCD"]].tolist() == [0, 0.75]


def test_an_entry_for_another_game_forfeits_a_folders_contest(tmp_path):
    for name, game in ("ours", "# Throwdown moves: cooperate,defect;\n"), ("stray", ""):
        (tmp_path / f"{name}.py").write_text(f'{game}def player(prev, opponent_history=[]):\n    return "C"\n')
    results = td.play_tournament([tmp_path, "grudger"], "dilemma:rounds=5", matches=1)
    assert results.table().forfeits.to_dict() == {"grudger": 0, "ours": 0, "stray": 2}
    with pytest.raises(td.InputError, match="plays the moves"):
        td.play_tournament([tmp_path, "random"], "well")


MATCHING = {"moves": ["left", "right"], "payoffs": [[1, -1], [-1, 1]], "rounds": 200}


@pytest.fixture
def seeds(tmp_path, monkeypatch):
    """Two runs that have each settled on a side of their own."""
    monkeypatch.chdir(tmp_path)
    for seed in 1, 2:
        agent = random_agent(td.parse_rules(MATCHING), "moves", seed=seed)
        agent.weights["head.bias"][seed - 1] = 1e4
        run = Path(f"x/seed-{seed}")
        for folder in run, checkpoint_folder(run, 10), checkpoint_folder(run, 20):
            agent.save(folder / "agent.safetensors")
        (run / "config.yaml").touch()
    return Path("x")


def test_runs_that_are_named_one_by_one_stay_apart(seeds):
    td.play_tournament([seeds / "seed-1", seeds / "seed-2"], out="apart")
    td.play_tournament([seeds, "random"], out="together")
    assert list(td.load_results("apart").table().index) == ["x/seed-1", "x/seed-2"]
    assert sorted(td.load_results("together").table().index) == ["random", "x"]


def test_a_folder_against_itself_is_cross_play(seeds):
    scores = td.evaluate(seeds, seeds, matches=1)
    assert scores.rules.game.names == ("left", "right")
    assert scores.table().population_return["x"] == scores.cross_table().loc["x", "x"] == -200
    assert scores.cross_table(each_seed=True).loc["x/seed-1", "x/seed-1"] == 200
    assert td.play_tournament([seeds, "random"]).cross_table().loc["x", "x"] == -200


def test_an_unfinished_seed_is_not_averaged_in(seeds):
    def players():
        return [each.player for each in td.evaluate(seeds, "random", matches=1)]

    (seeds / "seed-2/agent.safetensors").unlink()
    shutil.rmtree(checkpoint_folder(seeds / "seed-2", 20))
    assert players() == ["x/seed-1"]
    (seeds / "seed-1/agent.safetensors").unlink()
    assert players() == ["x/seed-1@10", "x/seed-2@10"]


def test_latex_obeys_no_name_and_leaves_the_caption_alone():
    source = Table(["Player", "Net"], [["[a] *<b>|", "1 ± 2"]]).latex(caption="Means ± $x_1$")
    assert r"{[}a{]} {*}\textless{}b\textgreater{}\textbar{} & 1 $\pm$ 2" in source
    assert r"\caption{Means ± $x_1$}" in source


def test_advice_in_python_names_no_flag(tmp_path):
    with pytest.raises(td.InputError, match='try `rules="dilemma"`'):
        td.play_match("tit-for-tat", "rock")
    (tmp_path / "other").touch()
    with pytest.raises(td.InputError, match=r"add `resume=True` .* another `out`"):
        td.evaluate("rock", out=tmp_path)
