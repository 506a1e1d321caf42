import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.formats.bots import PAPER, fault_of, load, meet, moves_of, write
from throwdown.engine.seat import Seat
from throwdown.formats.entries.isolation import launcher_pool as launchers
from throwdown.game import Rules

TROUBLE = {
    "exception": ("1 / 0", {}, 'ZeroDivisionError: division by zero\n  File "bot.py", line 4, in player'),
    "recursion": ("player(prev)", {}, "RecursionError"),
    "reading input": ("input()", {}, "EOFError"),
    "sys.exit": ("sys.exit(2)", {}, "SystemExit: 2"),
    "an abrupt exit": ("print('bye'); os._exit(7)", {}, "exited with status 7\nIts last output:\nbye"),
    "a crash": ("os.abort()", {}, "crashed: Aborted"),
    "a hang": ("print('hm'); time.sleep(60)", {"move_seconds": 0.5}, "0.5 s limit for a move\nIts last output:\nhm"),
    "dawdling": ("time.sleep(0.2); return 'R'", {"match_seconds": 0.3}, "0.3 s limit for a match"),
    "endless output": ("while True: os.write(1, b'x' * 60000)", {}, "output limit of 256 MB"),
    "runaway memory": ("kept = b'x' * 10**8; time.sleep(60)", {"memory_mb": 80}, "memory limit of 80 MB"),
    "a child's memory": ("kept = os.fork() or b'x' * 10**8; time.sleep(60)", {"memory_mb": 80}, "memory limit"),
    "a vast allocation": ("bytearray(10**11)", {}, "MemoryError"),
}


@pytest.mark.parametrize("trouble", TROUBLE)
def test_trouble_costs_the_match_with_the_reason(tmp_path, trouble):
    statement, limits, reason = TROUBLE[trouble]
    bot = f"import os, sys, time\ndef player(prev):\n    if not prev: return 'R'\n    {statement}"
    fault = fault_of(load(write(tmp_path, {"bot.py": bot}), **limits))
    assert reason in fault
    assert len(fault) < 4000
    assert "throwdown" not in fault


def test_the_last_round_is_heard(tmp_path):
    bot = f"""
        import throwdown
        class Diarist(throwdown.Player):
            def choose(self): return 0
            def result(self, you, them, outcome):
                open({str(tmp_path / "diary")!r}, "w").write(f"{{self.match.round}} {{self.match.opponent}}")
    """
    meet(load(write(tmp_path, {"bot.py": bot})))
    assert (tmp_path / "diary").read_text() == "4 script"


def test_many_matches_can_be_open_at_once(tmp_path):
    entrant = load(write(tmp_path, {"bot.py": "def player(prev): return prev or 'R'"}))
    with contextlib.ExitStack() as stack:
        seats = [Seat(stack.enter_context(entrant.player()), Rules(), "x", seed) for seed in range(30)]
        for index, seat in enumerate(seats):
            seat.tell(seat.choose(), index % 3)
        assert [seat.choose() for seat in seats] == [0, 1, 2] * 10


def test_slow_libraries_are_imported_once_and_few_warm_processes_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(launchers, "MAX_IDLE_LAUNCHERS", 1)
    bot = "import sys\nWARM = 'scipy' in sys.modules\nimport scipy\ndef player(prev): return 'RP'[WARM]"
    for name, source in (("plain.py", PAPER), ("heavy.py", bot), ("plain.py", PAPER)):
        assert moves_of(load(write(tmp_path, {name: source}))) == "PPPP"
    assert len(launchers._launchers) <= 2
    launchers.close_launchers()
    assert moves_of(load(tmp_path / "plain.py")) == "PPPP"


PARENT = """
    import os, subprocess, time
    daemon = subprocess.Popen(["sleep", "600"], start_new_session=True)
    with open({report!r} + ".new", "w") as report:
        print(os.getcwd(), os.getpid(), os.getppid(), daemon.pid, file=report)
    os.rename(report.name, {report!r})
    def player(prev):
        time.sleep({seconds})
        return "R"
"""


def remains(report):
    folder, *pids = report.read_text().split()
    return [path for path in (Path(folder), *(Path("/proc", pid) for pid in pids)) if path.exists()]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_an_entrys_children_and_scratch_folder_end_with_the_match(tmp_path):
    report = tmp_path / "report"
    meet(load(write(tmp_path, {"bot.py": PARENT.format(report=str(report), seconds=0)})))
    assert eventually(lambda: not remains(report))


def test_nothing_outlives_a_referee_that_is_killed(tmp_path):
    report = tmp_path / "report"
    bot = write(tmp_path, {"bot.py": PARENT.format(report=str(report), seconds=600)})
    code = f"""if True:
        import time, throwdown.formats as formats, throwdown.engine.seat as seat
        with formats.load_entries({str(bot)!r})[0].player() as player:
            seat.Seat(player, seat.Rules(), "x", 0)
            time.sleep(600)
    """
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True) as referee:
        try:
            assert eventually(report.exists)
            assert len(remains(report)) == 4
        finally:
            os.killpg(referee.pid, signal.SIGKILL)
    assert eventually(lambda: not remains(report))
