"""Results that a release stored open whole and resume, and the commands' JSON keeps every key and value."""

import json
import shutil
from pathlib import Path

import pytest

from tests.release import stored
from throwdown.tournament import load_results

FIXTURES = Path(__file__).parent / "fixtures" / "results-2"
PRINTED = json.loads((FIXTURES / "printed.json").read_text())


def assert_holds(now, then):
    """New keys are no break."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value)
    elif isinstance(then, list):
        for item, value in zip(now, then, strict=True):
            assert_holds(item, value)
    else:
        assert now == (pytest.approx(then, rel=1e-5, abs=1e-6) if isinstance(then, float) else then)


def as_json(results):
    return json.loads("".join(results.json_chunks())) if results.kind == "tournament" else results.to_json()


@pytest.mark.parametrize("command", PRINTED)
def test_commands_print_the_same_json(command, monkeypatch):
    monkeypatch.chdir(FIXTURES)
    assert_holds(stored.printed(command), PRINTED[command])


@pytest.mark.parametrize("kind", ["tournament", "evaluation"])
def test_results_open_whole_and_resume_with_nothing_played_again(kind, tmp_path):
    then = json.loads((FIXTURES / kind / "results.json").read_text())
    assert_holds(as_json(load_results(FIXTURES / kind)), then)
    out = shutil.copytree(FIXTURES / kind, tmp_path / kind)
    resumed = stored.tournament(out) if kind == "tournament" else stored.evaluation(out, resume=True)
    assert_holds(as_json(resumed), then)
    assert as_json(load_results(out)) == as_json(resumed)
    assert (out / "matches.jsonl").read_bytes() == (FIXTURES / kind / "matches.jsonl").read_bytes()


@pytest.mark.parametrize(("kind", "matches"), [("tournament", 12), ("evaluation", 8)])
def test_results_of_a_payoffs_game_open_with_every_match(kind, matches):
    folder = FIXTURES.with_name("results-3") / kind
    lines = map(json.loads, (folder / "matches.jsonl").read_text().splitlines())
    stored_lines = [line for line in lines if len(set(line["players"])) == 2]
    table = load_results(folder).matches_table()
    assert len(table) == len(stored_lines) == matches
    assert sorted(table["first_score"]) == sorted(line["score"][0] for line in stored_lines)


@pytest.mark.parametrize("kind", ["tournament", "evaluation"])
def test_results_with_noise_and_a_chance_ending_open_whole(kind):
    folder = FIXTURES.with_name("results-4") / kind
    assert_holds(as_json(load_results(folder)), json.loads((folder / "results.json").read_text()))
