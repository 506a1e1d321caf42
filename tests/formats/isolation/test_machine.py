"""A failure of the machine is nobody's forfeit."""

import pickle
import resource

import pytest

from tests.formats.bots import PAPER, fault_of, load, meet, needs, run_python, write
from throwdown.engine.seat import RefereeError, Seat
from throwdown.formats.entries.format import Launch
from throwdown.formats.entries.isolation import launcher_pool as launchers
from throwdown.game import Rules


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
        for bot, *flags in (["reader.py"], ["reader.py", "--in-process"], ["writer.py"], ["writer.py", "--in-process"]):
            print(main(["tournament", bot, "other.py", "--out", "out", "--resume", "--workers", "1", *flags]))
    """
    done = run_python(tmp_path, script)
    assert done.stdout.split() == ["2"] * 4
    assert (done.stderr.count("File too large"), done.stderr.count("raise ulimit -f")) == (3, 1)
    assert (tmp_path / "out" / "matches.jsonl").read_text() == ""


def test_an_entry_cannot_stop_the_job_by_blaming_the_machine(tmp_path):
    blame = "File too large; No space left on device; out of memory; Too many open files; can't start new thread"
    assert "No space left" in fault_of(load(write(tmp_path, {"bot.py": f"def player(prev): raise OSError({blame!r})"})))


@pytest.mark.parametrize(
    ("kind", "error", "remedy"),
    [
        (resource.RLIMIT_NOFILE, "OSError(24, 'Too many open files')", "ulimit -n"),
        (resource.RLIMIT_NPROC, "BlockingIOError(11, 'Resource temporarily unavailable')", "ulimit -u"),
    ],
)
def test_a_shell_that_allows_few_files_or_processes_is_no_forfeit(tmp_path, monkeypatch, kind, error, remedy):
    entrant, real_limit = load(write(tmp_path, {"bot.py": f"def player(prev): raise {error}"})), resource.getrlimit
    with entrant.player() as player:
        # A hard limit cannot be raised again, and root ignores the one on processes.
        monkeypatch.setattr(resource, "getrlimit", lambda asked: (40, 40) if asked == kind else real_limit(asked))
        with pytest.raises(RefereeError, match=remedy):
            Seat(player, Rules(), "x", 0).choose()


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
