import json
import re
import shlex
import shutil
import venv
from pathlib import Path

import pytest

from tests.cli.running import throwdown
from tests.training.tiny import ONLY_PLAYERS, TINY
from throwdown.agents import load_agent
from throwdown.roster import resolve
from throwdown.training.config.loading import load_config
from throwdown.training.sweep.axes import parse_axes

SMALL = [f"--set={override}" for override in [*TINY, "steps=512", "evaluation.final_matches=2"]]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_run_gets_a_new_folder_and_ends_with_scores_and_a_command_that_works():
    throwdown("train", "quick", *SMALL, "--workers=1")
    done = throwdown("train", "quick", *SMALL, "--workers=1")
    assert sorted(path.name for path in Path("runs").iterdir()) == ["quick-1", "quick-2"]
    assert "trained on" in next(line for line in done.out.splitlines() if line.startswith("abbey"))
    assert "throwdown tournament runs/quick-2 zoo\n" in done.out
    scored = throwdown("evaluate", "runs/quick-2", "--checkpoints", "--against=rock", "--workers=1", "--json")
    assert len(json.loads(scored.out)) == 1


def test_bot_files_run_on_the_python_given_in_the_league_and_in_the_closing_table(tmp_path):
    venv.create("other #env", symlinks=True)
    next(tmp_path.glob("other*/lib/*/site-packages")).joinpath("only_there.py").write_text("SIGN = 2")
    Path("bot.py").write_text("import only_there\ndef agent(obs, conf): return only_there.SIGN")
    changes = "league.players=[bot.py]", ONLY_PLAYERS, "ppo.matches=1", "steps=16", "evaluation.against=[bot.py]"
    settings = [*SMALL, *(f"--set={change}" for change in changes), "--workers=1"]
    done = throwdown("train", "quick", *settings, "--python=other #env", "--out=run")
    assert (done.code, "bot" in done.out, "forfeit" in done.out) == (0, True, False), done.err
    assert load_config("run/config.yaml").league.python == str(tmp_path / "other #env")


def test_several_seeds_end_in_one_table_and_equal_single_runs():
    done = throwdown("train", "quick", *SMALL, "--seeds", "1,2", "--out", "both", "--workers=1")
    throwdown("train", "quick", *SMALL, "--seed", "2", "--out", "single", "--workers=1")
    assert [line.split()[0] for line in done.out.splitlines() if line.count("±") == 3] == [
        "both/seed-1",
        "both/seed-2",
        "Mean",
    ]
    assert "play both/seed-1\n" in done.out and "tournament both zoo" in done.out
    assert Path("both/seed-2/agent.safetensors").read_bytes() == Path("single/agent.safetensors").read_bytes()
    assert "add --resume" in throwdown("train", "both").err
    more = throwdown("train", "both", "--resume", "--seeds=3", "--set=steps=768", "--workers=1", "--json").json
    assert more["runs"] == [each["player"] for each in more["evaluations"]] == [f"both/seed-{n}" for n in (1, 2, 3)]
    assert more["mean_return"] == pytest.approx(sum(each["population_return"] for each in more["evaluations"]) / 3)
    assert len(list(Path("both").glob("seed-?/checkpoints/step-*768"))) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["quik"], 'did you mean "quick"'),
        (["missing.yaml"], "cannot read missing.yaml"),
        (["quick", "--set", "league.players=[abey]"], 'did you mean "abbey"'),
        (["quick", "--set", "league.hold_out=[fc]"], 'did you mean "fcc"'),
        (["quick", "--set", "device=abacus"], 'cannot use the device "abacus"'),
        (["quick", "--set", "ppo={Learning_Rate: 2}"], "less than or equal to 1"),
        (["quick", "--python", "absent"], "neither a program nor"),
        (["quick", "--set", "version=5"], "config format 5"),
        (["quick", "--set", "start_from=rock"], "must be a trained agent"),
        (["quick", "--rules", "dynamite:sticks=5000"], "at most 1,000 sticks"),
        (["quick", "--out", "."], "not empty"),
        (["quick", "--out", ".", "--resume"], "not empty"),
        (["quick", "--resume"], "no run"),
        (["quick", "--seeds", "1,x"], "whole numbers"),
        (["quick", "--seeds", "1,1"], "each once"),
        (["quick", "--against", "abey"], 'did you mean "abbey"'),
        (["quick", "--sweep", "steps"], "KEY=A,B"),
        (["quick", "--sweep", "steps="], "needs a list of values"),
        (["quick", "--sweep", "steps=1,1"], "once"),
        (["quick", "--sweep", "seed=1,2"], "use --seeds"),
        (["quick", "--sweep", "steps=1,2", "--set", "Steps=3"], "both set and swept"),
        (["quick", "--sweep", "network.hiden=1,2"], "hidden"),
        (["quick", "--sweep", "network.hidden=8,0"], "greater than or equal to 1"),
        (["quick", "--sweep", "league.players=[rock],[abey]"], 'did you mean "abbey"'),
        (
            [
                "quick",
                "--set=network.factory=memory",
                "--set=observation=moves",
                "--sweep",
                "Network.Options.Depth=1,2",
                "--workers=1",
            ],
            'unknown option "Depth"',
        ),
        (["quick", "--sweep", "device=abacus,slate", "--workers=1"], "cannot use the device"),
    ],
)
def test_bad_input_changes_nothing(arguments, message):
    Path("notes.txt").write_text("mine")
    done = throwdown("train", *arguments)
    assert done.code == 2
    assert message in done.err
    assert [path.name for path in Path().iterdir()] == ["notes.txt"]


def test_a_seed_that_starts_on_a_resume_has_the_overrides_of_the_others():
    throwdown("train", "quick", *SMALL, "--seeds=1", "--out=both", "--workers=1")
    assert throwdown("train", "quick", "--seeds=1,2", "--out=both", "--resume", "--workers=1").code == 0
    first, second = (load_config(f"both/seed-{seed}/config.yaml") for seed in (1, 2))
    assert second == load_config(first, ["seed=2"])


def test_a_game_from_a_file_ends_on_commands_that_work_without_the_file():
    Path("games").mkdir()
    Path("games/my.yaml").write_text("moves: ['no', '1', c]\nbeats: {'no': {'1': 2}, '1': [c], c: ['no']}\nrounds: 30")
    game = "--rules=games/my.yaml:noise=0.1", "--set=observation=moves", "--set=league.players=[random]"
    scoring = "--set=evaluation.against=[]", "--against=random", "--brief"
    only_players = "--set=league.shares={generated: 0, zoo: 0}"
    done = throwdown("train", "quick", *SMALL, only_players, *game, *scoring, "--workers=1")
    assert "Matches" not in done.out
    Path("games/my.yaml").unlink()
    suggested = shlex.split(next(line for line in done.out.splitlines() if "throwdown evaluate" in line))
    arguments = [word.replace("generated", "random") for word in suggested[1:]]
    ran = throwdown(*arguments, "--matches=1", "--workers=1")
    assert "Rules my.yaml:rounds=30,noise=0.1" in ran.out
    assert "other rules" not in ran.out


def test_a_sweep_resumes_to_the_same_table_and_its_folder_is_a_group_of_players():
    small = [override for override in SMALL if "hidden" not in override]
    arguments = "train", "quick", *small, "--sweep=network.hidden=4,8", "--seeds=1,2", "--workers=1"
    whole = throwdown(*arguments, "--out=sweep", "--json").json
    assert [row["values"] for row in whole["rows"]] == [{"network.hidden": "4"}, {"network.hidden": "8"}]
    returns = [[each["population_return"] for each in row["evaluations"]] for row in whole["rows"]]
    means = [sum(each) / 2 for each in returns]
    assert [row["population_return"] for row in whole["rows"]] == means
    assert [row["behind_best"] or 0 for row in whole["rows"]] == [max(means) - mean for mean in means]
    assert load_agent("sweep/network.hidden=8/seed-2/agent.safetensors").network.hidden == 8
    assert "network.hidden=4" in Path("sweep/sweep.svg").read_text()

    table = Path("sweep/sweep.csv").read_text()
    Path("sweep/sweep.csv").unlink()
    shutil.rmtree("sweep/network.hidden=8")
    assert "over seeds 1, 2" in throwdown("train", "sweep", "--resume", "--workers=1").out
    assert Path("sweep/sweep.csv").read_text() == table
    assert len(resolve("sweep", "classic")) == 4
    assert "same keys" in throwdown("train", "sweep", "--resume", "--sweep=steps=1,2").err


@pytest.mark.parametrize("several", ["--seeds=1,2", "--sweep=ppo.gamma=0.5"])
def test_closing_tables_show_small_payoffs_and_no_exploitability_unless_the_game_is_zero_sum(several):
    Path("my.yaml").write_text("version: 2\nmoves: [a, b]\npayoffs: [[0.003, 0.001], [0.005, 0.002]]\nrounds: 8")
    changes = "observation=moves", ONLY_PLAYERS, "league.players=[random]", "evaluation.against=[random]", "steps=8"
    settings = [*SMALL, *(f"--set={change}" for change in changes), "--rules=my.yaml", "--workers=1"]
    done = throwdown("train", "quick", *settings, several)
    assert re.search(r" 0\.0[0-4]\d+ ± ", done.out), done.out + done.err
    assert not re.search("Exploitability|Aggregate", done.out)


def test_a_sweep_of_format_version_1_resumes():
    shutil.copytree(Path(__file__).parents[1] / "training/fixtures/sweep-v1", "sweep")
    rows = throwdown("train", "sweep", "--resume", "--workers=1", "--json").json["rows"]
    assert [row["evaluations"][0]["rules"] for row in rows] == ["classic:rounds=5", "classic:rounds=6"]
    assert [row["behind_best"] for row in rows] == [None, None]


def test_a_swept_value_may_hold_commas():
    listed = ["rules=classic:rounds=5, 'dynamite:sticks=5,target=50'", "league.players=[a, b],[]"]
    assert parse_axes(listed) == {
        "rules": ["classic:rounds=5", "'dynamite:sticks=5,target=50'"],
        "league.players": ["[a, b]", "[]"],
    }
