"""Seeds and sweeps from Python: their resumes, their tables, and their curves."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from throwdown import InputError, Player, evaluate
from throwdown.agents import load_agent
from throwdown.training.run import train
from throwdown.training.run.curves import curves, plot_curves
from throwdown.training.sweep import side_by_side
from throwdown.training.sweep.scores import train_sweep

SMALL = {
    "rules": "classic:rounds=8",
    "steps": 64,
    "network": {"encoder": 0, "hidden": 2},
    "ppo": {"matches": 2, "sequence": 8},
    "league": {"shares": {"generated": 0, "zoo": 0}},
    "evaluation": {"every": 32, "against": ["rock"], "final_matches": 2},
}
GAME = "moves: [a, b, c]\nbeats: {a: {b: %d}, b: [c], c: [a]}\nrounds: 8\n"


class Stubborn(Player):
    def choose(self):
        return 0


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    return train_sweep(SMALL, {"ppo.learning_rate": ["1e-3", 0.1]}, [1, 2], tmp_path_factory.mktemp("sweep"))


def test_a_sweeps_table_has_the_figures_of_its_json_and_its_plot_names_each_row(sweep):
    table = sweep.table()
    assert (table.index.name, list(table.index)) == ("ppo.learning_rate", ["1e-3", "0.1"])
    for key in "population_return", "exploitability_ci95":
        assert list(table[key]) == [row[key] for row in sweep.to_json()["rows"]]
    for shown in repr(sweep), sweep._repr_html_(), sweep.to_latex():
        assert "1e-3" in shown and f"{table['aggregate'].iloc[0]:.1f}" in shown
    labels = [label.get_text() for label in sweep.plot().axes[0].get_yticklabels()]
    assert labels == ["ppo.learning_rate=1e-3", "ppo.learning_rate=0.1"]


def test_a_resume_adds_to_the_earlier_values_and_seeds(sweep):
    shutil.copytree(sweep, "sweep")
    grown = train_sweep("sweep", {"ppo.learning_rate": [0.001, 0.01]}, [3], resume=True)
    assert (list(grown.table().index), grown.seeds) == (["1e-3", "0.1", "0.01"], [1, 2, 3])
    assert [row.returns()[:2] for row in grown.rows[:2]] == [row.returns() for row in sweep.rows]
    config = load_agent("sweep/ppo.learning_rate=0.01/seed-3").config
    assert (config["ppo"]["learning_rate"], config["seed"], config["steps"]) == (0.01, 3, 64)


def test_a_killed_sweep_resumes_and_grows_after_its_game_files_have_gone(monkeypatch):
    for points in 2, 3:
        Path(f"game{points}.yaml").write_text(GAME % points)
    values = {"rules": [Path("game2.yaml"), Path("game3.yaml")], "network.hidden": [2]}
    settings = SMALL | {"observation": "moves", "evaluation": {"every": 0, "against": []}}
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(side_by_side, "train_run", lambda *_: sys.exit())
        train_sweep(settings, values, [1], "sweep")
    for points in 2, 3:
        Path(f"game{points}.yaml").unlink()
    runs = train_sweep(settings, values | {"network.hidden": [3]}, out="sweep", resume=True).runs
    found = [(agent.rules.game.payoffs[0][1], agent.network.hidden) for agent in map(load_agent, runs)]
    assert found == [(2, 2), (2, 3), (3, 2), (3, 3)]


def test_a_value_that_is_refused_does_not_stay_in_the_sweep():
    for arguments in (SMALL, {"device": ["cpu", "abacus"]}, [1], "sweep"), ("sweep", {"device": ["abacus"]}, [2]):
        assert len(train_sweep(*arguments, resume=True).rows) == 1
        assert json.loads(Path("sweep/sweep.json").read_text())["axes"] == {"device": ["cpu"]}
        assert [path.name for path in Path("sweep").glob("device*")] == ["device=cpu"]


def test_a_swept_key_keeps_its_values_on_a_resume_though_its_section_was_set():
    train_sweep(SMALL, {"evaluation.final_matches": [2, 3]}, out="sweep", overrides=["evaluation={against: [rock]}"])
    assert [row.evaluations[0].matches for row in train_sweep("sweep", resume=True).rows] == [2, 3]


def test_classes_may_be_swept():
    results = train_sweep(SMALL, {"league.players": [[Stubborn], []]}, out="sweep")
    assert [len(load_agent(run).trained_against) for run in results.runs] == [1, 0]


def test_a_game_that_is_not_zero_sum_has_no_exploitability_in_its_table():
    changes = {"rules": "dilemma:rounds=8", "observation": "moves", "evaluation.against": ["random"]}
    table = train_sweep(SMALL, {"network.hidden": [2]}, [1, 2], "sweep", overrides=changes).table()
    assert list(table) == ["population_return", "population_return_ci95", "behind_best", "behind_best_ci95"]


@pytest.mark.parametrize("seeds", [3, "12", [1.5], [-1], [True], [], [1, 1]])
def test_odd_seeds_are_refused(seeds):
    with pytest.raises(InputError, match="seeds"):
        train(SMALL, seeds=seeds)


def test_curves_are_what_tensorboard_shows_and_a_folder_of_seeds_is_one_line(sweep):
    seeds, name = sweep.runs[0].parent, "train/entropy"
    events = [EventAccumulator(str(run / "tensorboard")).Reload().Scalars(name) for run in sweep.runs[:2]]
    table = curves({"slow": seeds}).query("curve == @name")
    expected = [["slow", seed, event.step, name, event.value] for seed in (1, 2) for event in events[seed - 1]]
    assert table.to_numpy().tolist() == expected
    assert list(curves(sweep).run.unique()) == sorted({str(run.parent) for run in sweep.runs})

    (axes,) = plot_curves([seeds, sweep.runs[2]], name).axes
    assert (len(axes.lines), len(axes.collections)) == (2, 1)
    assert list(axes.lines[0].get_ydata()) == pytest.approx(list(table.groupby("step").value.mean()))
    assert plot_curves(sweep).axes[0].get_ylabel() == "evaluation/population_return"
    with pytest.raises(InputError, match=r'unknown curve "entropy".*train/entropy'):
        plot_curves(sweep, "entropy")
    with pytest.raises(InputError, match="not a run"):
        curves("nowhere")


def test_a_folder_of_seeds_at_some_step_is_one_name_however_it_is_spelt(sweep):
    shutil.copytree(sweep.runs[0].parent, "seeds")
    assert curves(["seeds", "seeds@32"]).groupby("run").step.max().to_dict() == {"seeds": 64, "seeds@32": 32}
    results = evaluate(["seeds@64", "seeds", "seeds", {"mine": "seeds@64"}], "rock", "classic:rounds=8", matches=1)
    assert results.table()["runs"].to_dict() == dict.fromkeys(["seeds@64", "seeds", "seeds (2)", "mine"], 2)
    for name in Path("seeds").absolute(), "./Seeds@6_4", "seeds (2)":
        assert (difference := results.compare(name, "mine")).paired
        assert difference.net.value == difference.net.ci95 == 0


def test_curves_need_no_torch(sweep):
    code = "import sys; sys.modules['torch'] = None; from throwdown.training.run.curves import curves; "
    subprocess.run([sys.executable, "-c", code + "assert len(curves(sys.argv[1]))", sweep], check=True)
