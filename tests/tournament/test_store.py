import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.tournament.players import scripted
from throwdown import InputError
from throwdown.tournament import evaluate, load_results, play_tournament
from throwdown.tournament.results.storage.settings import read_settings
from throwdown.tournament.results.storage.store import Store

FIXTURE = Path(__file__).parent / "fixtures" / "version-1"
PLAYERS, RULES = ["random", "mean", "rock"], "classic:rounds=20"


def stored(folder):
    return [json.loads(line) for line in (folder / "matches.jsonl").read_text().splitlines()]


def play(folder, players=PLAYERS, rules=RULES, **arguments):
    return "".join(play_tournament(players, rules, out=folder, **arguments).json_chunks())


@pytest.mark.parametrize("saved", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")])
def test_version_1_is_read_and_nothing_is_played_again(tmp_path, saved):
    for file in FIXTURE.iterdir():
        (tmp_path / file.name).write_bytes(saved(file.read_bytes()))
    players = [scripted(name, [AssertionError("played again")]) for name in ("ann", "bob")]
    results = json.loads(play(tmp_path, players, "dynamite:target=3", resume=True, assume_unchanged=True))
    assert [match["score"] for match in results["matches"]] == [[3, 1], [0, 3]]
    assert results["matches"][1]["forfeit"] == {"player": 0, "round": 2, "reason": "invalid move: None"}


def test_version_1_of_bot_files_names_no_interpreter_and_still_counts(tmp_path, caplog):
    out = shutil.copytree(FIXTURE.with_name("version-1-files"), tmp_path / "out")
    (tmp_path / "ann.py").write_text("def player(prev): return 'P'\n")
    (tmp_path / "bob.py").write_text("output = input or 'S'\n")
    with caplog.at_level("INFO", "throwdown"):
        play(out, [tmp_path], "classic:rounds=3", resume=True)
    assert [match["moves"] for match in stored(out)] == [["PPP", "SPP"]]
    assert "do not say which Python ran bob" in caplog.text


def test_version_2_is_read_with_its_game_and_its_rulings(tmp_path):
    out = shutil.copytree(FIXTURE.with_name("version-2"), tmp_path / "out")
    rules = read_settings(out).rules
    assert (rules.game.names, rules.game.payoffs[0]) == (("sword", "axe", "spear"), (0, 2, -1))
    players = [scripted(name, [AssertionError("played again")]) for name in ("ann", "bob")]
    (match,) = json.loads(play(out, players, rules, resume=True, assume_unchanged=True))["matches"]
    assert (match["score"], match["invalid_moves"]) == ([2, 2], [1, 0])


def test_version_3_is_read_with_its_participants_and_nothing_is_played_again(tmp_path):
    out = shutil.copytree(FIXTURE.with_name("version-3"), tmp_path / "out")
    # Against a cooperator 3 + 5, against a defector 0 + 1, and the first counts three times.
    assert load_results(out)[0].population_return.value == pytest.approx((3 * 8 + 1) / 4)
    player = scripted("ann", [AssertionError("played again")])
    (scores,) = evaluate(player, out=out, resume=True, assume_unchanged=True)
    assert {name: each.score.value for name, each in scores.opponents.items()} == {"cooperator": 8, "defector": 1}


def test_each_match_is_on_disk_before_the_next_pairing_starts(tmp_path):
    seen = []
    play(tmp_path, matches=1, progress=lambda played, due: seen.append((played, len(stored(tmp_path)))))
    assert seen == [(0, 0), (1, 1), (2, 2), (3, 3)]
    assert stored(tmp_path)[-1]["moves"][1] == "R" * 20


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    return folder, play(folder, seed=1, matches=2)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(share=st.floats(0, 1))
def test_a_log_cut_anywhere_resumes_to_the_same_result(finished, tmp_path, share):
    folder, results = finished
    log = (folder / "matches.jsonl").read_bytes()
    shutil.copy(folder / "settings.json", tmp_path)
    (tmp_path / "matches.jsonl").write_bytes(log[: int(share * len(log))])
    assert play(tmp_path, resume=True) == results
    assert (tmp_path / "matches.jsonl").read_bytes() == log


@pytest.mark.parametrize(
    "damage", [(b'"score": [', b'"score": ["x", '), (b"{", b"\0"), (b'"moves": ["', b'"moves": ["?')]
)
def test_a_damaged_line_is_played_again(finished, tmp_path, damage):
    folder, results = finished
    shutil.copy(folder / "settings.json", tmp_path)
    (tmp_path / "matches.jsonl").write_bytes((folder / "matches.jsonl").read_bytes().replace(*damage, 1))
    assert play(tmp_path, resume=True) == results
    assert (tmp_path / "matches.jsonl").read_bytes().count(b"\n") == 7


def test_resuming_plays_only_what_is_new_or_changed(tmp_path):
    entry, out = tmp_path / "entry.py", tmp_path / "out"
    entry.write_text("def player(previous): return 'R'")
    play(out, ["random", "mean", entry], seed=1, matches=1, resume=True)

    def newly_played(players, **arguments):
        before = len(stored(out))
        results = play(out, players, resume=True, **arguments)
        return results, sorted(" v ".join(match["players"]) for match in stored(out)[before:])

    assert newly_played(["rock", "random", "mean", entry])[1] == ["entry v rock", "mean v rock", "random v rock"]
    entry.write_text("def player(previous): return 'P'")
    assert newly_played(["random", "mean", entry])[1] == ["entry v mean", "entry v random"]
    results, played = newly_played(PLAYERS, matches=2)
    assert played == ["mean v random", "mean v rock", "random v rock"]
    assert results == play(None, seed=1, matches=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "add `resume=True`"),
        ({"resume": True, "seed": 2}, "has the seed 1"),
        ({"resume": True, "rules": "hundred"}, 'rules="classic:rounds=20"'),
    ],
)
def test_stored_results_are_not_mixed_with_others(finished, arguments, message):
    folder, _ = finished
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(InputError, match=message):
        play(folder, **arguments)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("settings.json", '{"format": "throwdown-results", "version": 5}', "version 5, newer than 4"),
        ("settings.json", '{"editor.tabSize": 4}', "not Throwdown's"),
        ("settings.json", "[", "damaged"),
        ("thesis.tex", "", "no tournament to resume"),
    ],
)
def test_other_folders_are_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        play(tmp_path, resume=True)


def test_an_evaluation_is_not_resumed_as_a_tournament(tmp_path):
    evaluate("rock", "paper", RULES, out=tmp_path)
    with pytest.raises(InputError, match="holds an evaluation"):
        play(tmp_path, resume=True)


def test_two_commands_cannot_share_a_folder(finished):
    folder, _ = finished
    with closing(Store(folder, read_settings(folder))), pytest.raises(InputError, match="another command"):
        play(folder, resume=True)
