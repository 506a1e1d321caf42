"""Each entry is charged its own time."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.formats.bots import load, write
from tests.tournament.players import wait_until
from throwdown import Move, Player
from throwdown.game import Rules
from throwdown.game.entrant import FactoryEntrant
from throwdown.tournament.play.match import run_match


def sleeper(folder, seconds, **limits):
    source = f"import time\ndef player(prev): return time.sleep({seconds}) or 'R'"
    return load(write(folder, {f"takes-{seconds}.py": source}), **limits)


class Ponderer(Player):
    def choose(self):
        time.sleep(0.15)
        return Move.ROCK


@pytest.mark.parametrize("seat", [0, 1])
def test_the_slower_entry_runs_out_of_time_from_either_seat(tmp_path, seat):
    slow, quick = (sleeper(tmp_path, seconds, match_seconds=0.5) for seconds in (0.19, 0.1))
    result = run_match(*((quick, slow) if seat else (slow, quick)), Rules(rounds=10), 0)
    assert result.faults[seat].endswith("0.5 s limit for a match")
    assert result.faults[1 - seat] is None


def test_an_entry_gets_no_free_time_from_an_opponent_in_the_referees_process(tmp_path):
    result = run_match(FactoryEntrant(Ponderer), sleeper(tmp_path, 0.14, move_seconds=0.05), Rules(rounds=3), 0)
    assert "limit for a move" in result.faults[1]


def test_no_time_is_charged_while_the_job_is_suspended(tmp_path):
    report = tmp_path / "pid"
    bot = f"""
        import os, signal
        def player(prev):
            if prev:
                with open({str(report)!r}, "w") as file: print(os.getpid(), file=file)
                os.kill(os.getpid(), signal.SIGSTOP)
            return "P"
    """
    command = [sys.executable, "-m", "throwdown", "match", write(tmp_path, {"bot.py": bot}), "rock", "-m", "2"]
    with subprocess.Popen([*command, "--move-seconds", "0.6"], stdout=subprocess.PIPE, text=True) as referee:
        wait_until(lambda: report.exists() and report.read_text())
        referee.send_signal(signal.SIGSTOP)
        time.sleep(0.7)
        referee.send_signal(signal.SIGCONT)
        time.sleep(0.1)
        os.kill(int(report.read_text()), signal.SIGCONT)
        assert "bot 2, rock 0" in referee.stdout.read()
