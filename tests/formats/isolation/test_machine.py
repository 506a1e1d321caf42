"""A failure of the machine is nobody's forfeit."""

import pickle
import subprocess
import sys
import textwrap

import pytest

from tests.formats.bots import PAPER, fault_of, load, meet, needs, write
from throwdown.engine.seat import RefereeError, Seat
from throwdown.formats.format import Launch
from throwdown.formats.isolation import launchers
from throwdown.game import Rules


def run_python(folder, script):
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_a_limit_on_file_size_stops_the_job_and_stores_nothing_for_that_match(tmp_path):
    files = {
        "reader.py": "open('table.dat')\n" + PAPER,
        "writer.py": "with open('notes', 'w') as file: file.write('x' * 300_000)\n" + PAPER,
        "table.dat": bytes(300_000),
        "other.py": PAPER,
    }
    write(tmp_path, files)
    script = """
        import resource
        from throwdown.cli import main
        resource.setrlimit(resource.RLIMIT_FSIZE, (200 << 10, 200 << 10))
        for bot, *flags in (["reader.py"], ["reader.py", "--in-process"], ["writer.py"]):
            print(main(["tournament", bot, "other.py", "--out", "out", "--resume", "--workers", "1", *flags]))
    """
    done = run_python(tmp_path, script)
    assert done.stdout.split() == ["2", "2", "2"]
    assert (done.stderr.count("File too large"), done.stderr.count("raise ulimit -f")) == (2, 1)
    assert (tmp_path / "out" / "matches.jsonl").read_text() == ""


def test_an_entry_cannot_stop_the_job_by_blaming_the_machine(tmp_path):
    bot = "def player(prev): raise OSError('File too large; No space left on device; out of memory')"
    assert "No space left" in fault_of(load(write(tmp_path, {"bot.py": bot})))


def test_a_program_that_cannot_be_started_is_no_forfeit(tmp_path, monkeypatch):
    entrant = load(write(tmp_path, {"bot.py": PAPER}))
    monkeypatch.setattr(entrant.contest, "prepare", lambda *_: Launch((str(tmp_path / "uninstalled"),)))
    with pytest.raises(RefereeError, match="No such file"):
        meet(entrant)


def test_losing_the_launcher_is_no_forfeit(tmp_path):
    entrant = load(write(tmp_path, {"bot.py": "import time\ndef player(prev): time.sleep(60)"}))
    with entrant.player() as player:
        seat = Seat(player, Rules(), "x", 0)
        list(launchers._launchers.values())[-1].process.terminate()
        with pytest.raises(RefereeError, match="the process that starts entries was killed"):
            seat.choose()


@needs("ruby", "python2")
@pytest.mark.parametrize(
    ("files", "message"),
    [({"a.rb": "class A < Player\ndef choose; :rock end\nend"}, "needs ruby"), ({"a.py": "output = 'R'"}, "Python 2")],
)
def test_a_node_that_lacks_an_entrys_runtime_stops_the_job(tmp_path, monkeypatch, files, message):
    sent = pickle.dumps(load(write(tmp_path, files)).portable())
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RefereeError, match=message):
        meet(pickle.loads(sent))


def test_without_posix_modules_all_but_isolation_works(tmp_path):
    write(tmp_path, {"bot.py": PAPER})
    write(tmp_path, {"tiny.yaml": "rules: classic:rounds=8\nsteps: 64\nppo: {matches: 4}\nevaluation: {every: 0}"})
    script = """
        import os, sys
        sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "tty", "pty", "grp"]))
        names = "fork", "register_at_fork", "setsid", "killpg", "getuid", "sched_getaffinity"
        functions = {name: vars(os).pop(name) for name in names}
        from throwdown.cli import main
        from throwdown.envs import parallel_env
        parallel_env().reset(seed=0)
        assert main(["match", "abbey", "kris"]) == 0
        assert main(["tournament", "champion", "bot.py", "-m", "5", "--in-process", "--out", "out"]) == 0
        assert main(["match", "rock", "bot.py"]) == 2
        # On Linux, torch itself calls these.
        vars(os).update(functions)
        from throwdown.training.run import train
        train("tiny.yaml", "run")
    """
    assert "POSIX system such as Linux; if you trust it, add --in-process" in run_python(tmp_path, script).stderr
