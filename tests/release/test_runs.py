"""Every run that a release stored still plays, and trains on from its checkpoint."""

import shutil
from pathlib import Path

import pytest

import throwdown as td

FIXTURES = Path(__file__).parents[1] / "training" / "fixtures"


@pytest.mark.usefixtures("quick_exports")
@pytest.mark.parametrize(
    ("name", "rules"),
    [("run-v3-dilemma", "dilemma"), ("run-v3-memory", "classic"), ("run-v3-memory-v2", "classic"), ("run-v4", "well")],
)
def test_a_stored_run_plays_and_resumes(name, rules, tmp_path):
    run = shutil.copytree(FIXTURES / name, tmp_path / "run")
    assert len(td.play_match(run, "random", f"{rules}:rounds=30", seed=1).moves[0]) == 30
    assert td.load_agent(run).steps == 16
    assert td.load_agent(td.train(run, overrides={"steps": 32}, resume=True)).steps == 32


def test_an_agent_of_format_4_keeps_its_mix():
    mix = td.load_agent(FIXTURES / "run-v4").policy([0, 1, 1, 0], [1, 1, 1, 1]).mix
    assert mix == pytest.approx([0.58027, 0.41973], abs=1e-4)
