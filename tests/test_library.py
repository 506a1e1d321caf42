"""`import throwdown`, as the page "From Python" and the example notebook use it."""

import contextlib
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import throwdown as td
from tests.cli.running import throwdown

ROOT = Path(__file__).parents[1]
PLAYING = "--seed", 1, "--workers", 1, "--json"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """The names that the page's example leaves, in its folder."""
    names = {}
    with contextlib.chdir(tmp_path_factory.mktemp("library")):
        exec(re.search(r"^```py\n(.*?)^```", (ROOT / "docs/library.md").read_text(), re.M | re.S)[1], names)
        yield names


def records(frame):
    return json.loads(frame.reset_index().to_json(orient="records", double_precision=15))


def assert_same(table, printed):
    for row, record in zip(records(table), printed, strict=True):
        assert row == pytest.approx({key: record[key] for key in row})


def test_a_tournaments_tables_are_the_commands_json(page):
    results, printed = page["results"], throwdown("tournament", "abbey", "kris", "markov", "--matches=4", *PLAYING).json
    assert_same(results.table(), printed["standings"])
    assert set(results.table().reset_index()) == set(printed["standings"][0])
    assert {name: row.dropna().to_dict() for name, row in results.cross_table().iterrows()} == printed["cross_table"]
    scores = results.matches_table()[["first_score", "second_score"]]
    assert scores.to_numpy().tolist() == [match["score"] for match in printed["matches"]]
    assert_same(results.ratings(), throwdown("ratings", "results", "--json").json)
    spans = [each | span for each in throwdown("analyse", "results", "--json").json for span in each["net_by_round"]]
    assert_same(results.by_round(["abbey", "kris", "markov"]).set_index("player"), spans)
    difference = throwdown("compare", "abbey", "kris", "--results=results", "--span=1-50", "--json").json
    assert json.loads(json.dumps(results.compare("abbey", "kris", rounds=(0, 50)).to_json())) == difference


def test_a_folder_of_seeds_is_one_row_and_one_line(page):
    scores, runs = page["scores"], page["runs"]
    first, second, champion = throwdown("evaluate", runs, "champion", "--against=fcc", "--matches=5", *PLAYING).json
    assert_same(scores.table().loc[["runs/small", "champion"]], [first["over_seeds"], champion | {"runs": 1}])
    assert_same(scores.table(each_seed=True).sort_index(), [champion, first, second])
    one, other = first["population_return"], second["population_return"]
    # Student's t for one degree of freedom, times the standard error of two samples.
    expected = (one + other) / 2, 12.7062 * abs(one - other) / 2
    assert tuple(scores.table().loc["runs/small"].iloc[:2]) == pytest.approx(expected, rel=1e-5)
    assert set(scores.by_round().player) == set(scores.cross_table().index) == {"runs/small", "champion"}
    assert len(scores.plot("by-round").axes[0].lines) == 2
    assert list(scores.curves(runs)) == ["runs/small"]
    assert scores.compare(runs, "champion").first == ("runs/small/seed-1", "runs/small/seed-2")
    assert "runs/small (2 seeds)" in repr(scores)


def test_the_notebook_runs_in_under_thirty_lines(tmp_path, monkeypatch, capsys):
    cells = json.loads((ROOT / "examples/two_networks.ipynb").read_text())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    assert len(code.splitlines()) < 30
    assert re.findall(r"import (\w+)", code) == ["torch", "throwdown"]
    monkeypatch.chdir(tmp_path)
    briefly = code.replace("300_000", "8192, 'ppo.matches': 64, 'rules': 'hundred'").replace("50_000", "4096")
    exec(briefly.replace("matches=20", "matches=1, rules='hundred'"), {"__name__": "__main__"})
    assert re.search(r"gru \(2 seeds\) & -?[\d.]+ \$\\pm\$", capsys.readouterr().out)


def test_importing_loads_nothing_heavy_and_neither_does_a_match():
    loaded = "print(*(name in sys.modules for name in ('numba', 'torch', 'pandas', 'matplotlib')))"
    code = f"import sys, throwdown; {loaded}; from throwdown import *; play_match('abbey', 'kris'); {loaded}"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["False False False False", "True False False False"]


def test_every_name_is_there():
    assert all(getattr(td, name) for name in dir(td) if not name.startswith("_"))
    assert td.evaluate is td.tournament.evaluate
