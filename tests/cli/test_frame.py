import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.cli.running import throwdown
from throwdown import __version__
from throwdown.cli import COMMANDS
from throwdown.cli.printing import print_table, safe


def modules_loaded_by(*command_lines):
    program = f"""
import sys
from pathlib import Path
from throwdown import __version__
from throwdown.cli import main
assert not any(main(line.split()) for line in {command_lines})
print(*sys.modules)
"""
    return subprocess.run([sys.executable, "-c", program], capture_output=True, check=True, text=True).stdout.split()


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_and_has_help(command):
    assert f"\n  {command} " in throwdown("--help").out
    assert throwdown(command, "--help").out.startswith(f"Usage: throwdown {command}")


def test_version():
    assert throwdown("--version").out == f"throwdown {__version__}\n"


def test_help_loads_neither_numba_nor_torch():
    assert not {"numba", "torch"} & set(modules_loaded_by("--help"))


def test_playing_loads_no_torch():
    loaded = modules_loaded_by("match champion kris", "tournament rock paper", "evaluate rock --against paper")
    assert "numba" in loaded
    assert "torch" not in loaded


def test_a_compiled_match_starts_without_the_compilers_libraries():
    modules_loaded_by("match abbey kris")
    assert "scipy.linalg" not in modules_loaded_by("match abbey kris")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mach rock paper", "'match'"),
        ("match rock papr", 'did you mean "paper"'),
        ("match rock paper --rules dinamite", 'did you mean "dynamite"'),
        ("match rock paper -m 0", "rounds must be"),
        ("match rock paper --move-seconds nan", "time limit"),
        ("tournament rock paper --workers 0", "--workers"),
        ("tournament rock paper --resume", "needs --out"),
        ("evaluate rock --checkpoints", "not a run folder"),
        pytest.param(f"tournament rock paper --out {'x' * 300}", "name too long", id="overlong --out"),
    ],
)
def test_bad_input_exits_with_2_and_a_short_message(arguments, message):
    ran = throwdown(*arguments.split())
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err
    assert len(ran.err.splitlines()) < 6


def test_ctrl_c_is_quiet(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("throwdown.cli.commands.match.play_match", interrupt)
    ran = throwdown("match", "rock", "paper")
    assert (ran.code, ran.out, ran.err) == (130, "", "")


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "throwdown", "match", "rock", "paper"]
    ran = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert ran.returncode != 0
    assert "Error" not in ran.stderr


@given(st.text(st.characters()))
def test_safe_text_is_one_line_without_controls(text):
    assert len(f"<{safe(text)}>".splitlines()) == 1
    assert not set(safe(text)) & set("\x1b\x9b\x07\x08\u202e")


def test_safe_text_spells_out_controls_and_keeps_the_rest():
    assert safe("\x1b[2J\u202e né 剪刀") == "\\x1b[2J\\u202e né 剪刀"


@pytest.mark.parametrize("terminal", [False, True])
def test_a_wide_table_loses_nothing(capsys, monkeypatch, terminal):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    print_table(["Player", "Net"], [["x" * 100, "+123.4 ± 5.6"]])
    out = capsys.readouterr().out
    assert (out.count("x"), out.count("+123.4 ± 5.6")) == (100, 1)
    assert (max(map(len, out.splitlines()[2:])) <= 40) == terminal


@pytest.mark.parametrize("arguments", [["--help"], ["tournament", "rock", "paper", "--matches=200", "-m1", "--json"]])
def test_a_full_disk_is_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "throwdown", *arguments]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        2,
        "error: cannot write the output: No space left on device",
    )
    assert "Traceback" not in done.stderr
