"""However the matches are shared out, or interrupted, the results are the same."""

import itertools
import json
import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

from tests.tournament.players import is_running, scripted, visits, wait_until, witness
from throwdown.tournament import play_tournament

OTHERS, SETTINGS = ["random", "mean"], {"rules": "hundred", "seed": 4, "matches": 25}

# As a user would write it, without a `__main__` guard.
SCRIPT = f"""
from tests.tournament.players import witness
from throwdown.tournament import play_tournament
print("started", flush=True)
play_tournament([witness("diary"), *{OTHERS}], out="out", workers=2, **{SETTINGS})
"""


def results(player, **arguments):
    return "".join(play_tournament([player, *OTHERS], **SETTINGS, **arguments).json_chunks())


def workers_in(diary, caller):
    return {pid for pid, _, _ in visits(diary)} - {caller}


def widest_gap(folder, players):
    """The most matches that one player had played more than another, at any point of the log."""
    played, widest = Counter(), 0
    for line in (folder / "matches.jsonl").read_text().splitlines():
        played.update(json.loads(line)["players"])
        widest = max(widest, max(played.values()) - min(played.values()) * (len(played) == players))
    return widest


@pytest.fixture(scope="module")
def on_one_worker(tmp_path_factory):
    return results(witness(tmp_path_factory.mktemp("alone") / "diary", dawdle=False))


def test_two_workers_agree_with_one_even_when_one_is_killed(tmp_path, on_one_worker, caplog):
    diary = tmp_path / "diary"

    def kill_a_worker():
        wait_until(lambda: workers_in(diary, os.getpid()))
        os.kill(workers_in(diary, os.getpid()).pop(), signal.SIGKILL)

    threading.Thread(target=kill_a_worker, daemon=True).start()
    with caplog.at_level("INFO", "throwdown"):
        assert results(witness(diary), workers=2) == on_one_worker
    assert "A worker was lost" in caplog.text
    assert not any(map(is_running, workers_in(diary, os.getpid())))


def test_after_kill_9_no_worker_lives_on_and_resuming_agrees(tmp_path, on_one_worker):
    diary, log = tmp_path / "diary", tmp_path / "out" / "matches.jsonl"
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, env=environment, stdout=subprocess.PIPE) as run:
        wait_until(lambda: workers_in(diary, run.pid))
        run.kill()
        assert run.stdout.read() == b"started\n"
    wait_until(lambda: not any(map(is_running, workers_in(diary, run.pid))), seconds=20)
    assert 0 < log.read_bytes().count(b"\n") < 75
    assert results(witness(diary, dawdle=False), out=tmp_path / "out", resume=True) == on_one_worker
    assert log.read_bytes().count(b"\n") == 75


def test_an_exclusive_entrant_is_never_in_two_matches_at_once(tmp_path, on_one_worker):
    server = witness(diary := tmp_path / "diary")
    server.exclusive = True
    assert results(server, workers=2, out=tmp_path / "out") == on_one_worker
    assert widest_gap(tmp_path / "out", 3) <= 12
    assert len(workers_in(diary, os.getpid())) == 2
    spans = sorted(span for _, *span in visits(diary))
    assert all(earlier[1] <= later[0] for earlier, later in itertools.pairwise(spans))


def test_a_tiny_job_starts_no_worker(monkeypatch):
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda *arguments, **_: started.append(arguments))
    monkeypatch.setattr("throwdown.tournament.play.scheduler.SOLO_SECONDS", 60)
    assert play_tournament(["rock", "paper"], workers=8).standings[0].player == "paper"
    assert not started


@pytest.mark.parametrize(("players", "most"), [(10, 1), (9, 2)])
def test_everyone_has_played_about_as_often_at_any_moment(tmp_path, players, most):
    field = [scripted(f"bot-{number}", "R") for number in range(players)]
    play_tournament(field, "classic:rounds=1", matches=3, out=tmp_path)
    assert widest_gap(tmp_path, players) <= most
