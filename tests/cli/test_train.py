import json
from pathlib import Path

import pytest

from tests.cli.running import throwdown
from tests.training.tiny import TINY

SMALL = [f"--set={override}" for override in [*TINY, "steps=512", "evaluation.final_matches=2"]]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_run_gets_a_new_folder_and_ends_with_scores_and_a_command_that_works():
    throwdown("train", "quick", *SMALL, "--workers=1")
    done = throwdown("train", "quick", *SMALL, "--workers=1")
    assert sorted(path.name for path in Path("runs").iterdir()) == ["quick-1", "quick-2"]
    assert "trained on" in next(line for line in done.out.splitlines() if line.startswith("abbey"))
    assert "throwdown tournament runs/quick-2 zoo --rules classic:rounds=30" in done.out
    scored = throwdown("evaluate", "runs/quick-2", "--checkpoints", "--against=rock", "--workers=1", "--json")
    assert len(json.loads(scored.out)) == 1


def test_several_seeds_end_in_one_table_and_equal_single_runs():
    done = throwdown("train", "quick", *SMALL, "--seeds", "1,2", "--out", "both", "--workers=1")
    throwdown("train", "quick", *SMALL, "--seed", "2", "--out", "single", "--workers=1")
    assert [line.split()[0] for line in done.out.splitlines() if line.count("±") == 3] == [
        "both/seed-1",
        "both/seed-2",
        "Mean",
    ]
    assert Path("both/seed-2/agent.safetensors").read_bytes() == Path("single/agent.safetensors").read_bytes()
    assert "add --seeds 1,2" in throwdown("train", "both", "--resume").err
    throwdown(
        "train", "both", "--resume", "--seeds=1,2", "--set=steps=768", "--set=evaluation.final_matches=0", "--workers=1"
    )
    assert len(list(Path("both").glob("seed-?/checkpoints/step-*768"))) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["quik"], 'did you mean "quick"'),
        (["missing.yaml"], "cannot read missing.yaml"),
        (["quick", "--set", "league.players=[abey]"], 'did you mean "abbey"'),
        (["quick", "--set", "league.hold_out=[fc]"], 'did you mean "fcc"'),
        (["quick", "--set", "device=abacus"], 'cannot use the device "abacus"'),
        (["quick", "--set", "ppo={Learning_Rate: 2}"], "less than or equal to 1"),
        (["quick", "--set", "version=2"], "config format 2"),
        (["quick", "--set", "start_from=rock"], "must be a trained agent"),
        (["quick", "--rules", "dynamite:sticks=5000"], "at most 1,000 sticks"),
        (["quick", "--out", "."], "not empty"),
        (["quick", "--out", ".", "--resume"], "not empty"),
        (["quick", "--resume"], "no run"),
        (["quick", "--seeds", "1,x"], "whole numbers"),
        (["quick", "--seeds", "1,1"], "each once"),
    ],
)
def test_bad_input_changes_nothing(arguments, message):
    Path("notes.txt").write_text("mine")
    done = throwdown("train", *arguments)
    assert done.code == 2
    assert message in done.err
    assert [path.name for path in Path().iterdir()] == ["notes.txt"]
