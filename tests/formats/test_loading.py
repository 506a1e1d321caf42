import codecs
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.bots import PAPER, fault_of, load, moves_of, write
from throwdown import InputError
from throwdown.formats import LoadOptions, load_entries
from throwdown.formats.entries import loading
from throwdown.formats.entries.contests import FORMAT_NAMES, detect
from throwdown.formats.entries.format import Likeness
from throwdown.formats.entries.source import LANGUAGES, Source


def names_in(spec):
    return {entrant.name: entrant.format for entrant in load_entries(str(spec))}


def test_the_formats_are_those_of_the_contests():
    assert " ".join(sorted(FORMAT_NAMES)) == "axelrod c carykh fcc http kaggle player pltw rpscontest ruby softwire"


def test_a_folder_yields_its_entries_and_passes_over_the_rest(tmp_path, caplog):
    caplog.set_level("INFO")
    files = {
        "RPS.py": "import tools\n" + PAPER,
        "tools.py": "def last(obs): return obs.lastOpponentAction",
        "RPS_game.py": "def play(player1, player2, games): ...\ndef quincy(prev_play, counter=[0]): return 'R'",
        "main.py": "from RPS import player\nfrom RPS_game import play, quincy\nplay(player, quincy, 1000)",
        "test_module.py": "import unittest\nclass UnitTests(unittest.TestCase):\n    def test_it(self): ...",
        "arithmetic.py": "def add(a, b): return a + b",
        "rock.py": "def always(o, c):\n    return 0\n",
        "ensemble.py": "import member\ndef agent(obs, conf): return member.agent(obs, conf)",
        "member.py": "def agent(obs, conf): return 2",
        "README.md": PAPER,
        ".hidden.py": PAPER,
        "__pycache__/cached.py": PAPER,
        "empty.py": "",
        "picture.png": b"\x89PNG\0",
    }
    write(tmp_path, files)
    assert names_in(tmp_path) == {"RPS": "fcc", "ensemble": "kaggle", "member": "kaggle", "rock": "kaggle"}
    assert "helpers: RPS_game.py, arithmetic.py, empty.py, main.py, test_module.py" in caplog.text


def test_entries_in_folders_of_their_own_are_named_after_them(tmp_path):
    write(tmp_path, dict.fromkeys(["red/RPS.py", "green/src/RPS.py", "blue/one.py", "blue/two.py"], PAPER))
    assert list(names_in(tmp_path)) == ["blue/one", "blue/two", "green", "red"]
    write(tmp_path, dict.fromkeys(["pink/bots/a.py", "pink/bots/b.py", "grey/bots/a.py", "grey/bots/c.py"], PAPER))
    assert {"pink/bots/a", "bots/b", "grey/bots/a"} < set(names_in(tmp_path))


def test_a_broken_entry_in_a_folder_forfeits_with_the_reason(tmp_path):
    write(
        tmp_path,
        {"a.py": "def player(prev)\n    return 'R'", "b.py": "def plyer(:", "c.py": "import nowhere\n" + PAPER},
    )
    faults = [fault_of(entrant) for entrant in load_entries(str(tmp_path))]
    assert faults[0].startswith("SyntaxError: expected ':' (a.py, line 1)")
    assert faults[1].startswith("SyntaxError")
    assert faults[2].startswith("ModuleNotFoundError: No module named 'nowhere'\n  File \"c.py\", line 1")


def test_loading_runs_nothing(tmp_path):
    load(write(tmp_path, {"bot.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n{PAPER}"}))
    assert not (tmp_path / "ran").exists()


def test_a_prefix_overrides_the_detected_format(tmp_path):
    both = write(tmp_path, {"both.txt": PAPER + "def rock(): return 0"})
    assert (moves_of(load(f"FCC:{both}")), moves_of(load(f"kaggle:{both}"))) == ("PPPP", "RRRR")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("latin-1"),
        lambda text: b"# -*- coding: latin-1 -*-\n" + text.encode("latin-1"),
        lambda text: text.encode("utf-16"),
    ],
    ids=["CRLF", "BOM", "Latin-1", "declared Latin-1", "UTF-16"],
)
def test_files_play_however_they_were_saved(tmp_path, saved):
    bot = "# Author: Caf\xe9 team\nfrom helper import WORD\n"
    bot += "def player(prev):\n    return 'RP'[WORD == '\\xe9' == '\xe9']\n"
    entrant = load(write(tmp_path, {"My Bot.v2.PY": saved(bot), "helper.py": saved("WORD = '\xe9'\n")}))
    assert (entrant.name, entrant.author, moves_of(entrant)) == ("My Bot.v2", "Caf\xe9 team", "PPPP")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("{}/absent.py", "there is no file or folder"),
        ("{}/notes.py", "not a bot in any known format; if it is one, say which with FORMAT:path"),
        ("{}/nothing", "holds no bots"),
        ("kagle:{}/notes.py", 'did you mean "kaggle"'),
        ("player:{}/notes.py", "no subclass of Player"),
        ("http:{}/notes.py", "not a URL"),
        ("http://", "not a valid URL"),
        ("http://localhost:port", "not a valid URL"),
    ],
)
def test_bad_input_is_explained(tmp_path, spec, message):
    write(tmp_path, {"notes.py": "x = 1", "nothing/README": ""})
    with pytest.raises(InputError, match=message):
        load_entries(spec.format(tmp_path))


def test_a_folder_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "MAX_FOLDER_FILES", 2)
    write(tmp_path, dict.fromkeys(["a.py", "b.py", "c.py"], PAPER))
    with pytest.raises(InputError, match="more than 2 files"):
        load_entries(str(tmp_path))


@pytest.mark.parametrize("limit", [{"move_seconds": 0}, {"match_seconds": float("nan")}, {"memory_mb": 1}])
def test_limits_must_make_sense(limit):
    with pytest.raises(InputError, match="limit"):
        LoadOptions(**limit)


def test_a_missing_runtime_stops_only_its_own_format(tmp_path, monkeypatch):
    ruby = write(tmp_path, {"a.rb": "class A < Player; def choose; :rock end end", "b.py": PAPER})
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="apt install ruby"):
        load(ruby)
    first, second = load_entries(str(tmp_path))
    assert "apt install ruby" in fault_of(first)
    assert moves_of(second) == "PPPP"


FRAGMENTS = [*"\n\t ()[]{}:=<,#'\"\\", '"""', "/*", "def ", "class ", "player", "Player", "output", "input", "GetMove"]


@given(st.lists(st.sampled_from(FRAGMENTS)).map("".join), st.sampled_from(sorted(LANGUAGES)))
def test_any_text_gets_a_verdict(tmp_path_factory, text, suffix):
    source = Source(tmp_path_factory.getbasetemp() / f"bot{suffix}", LANGUAGES[suffix])
    source.text = text
    found, likeness = detect(source)
    assert (found is None) == (likeness == Likeness.NONE)


def test_importing_formats_loads_nothing_heavy():
    code = "import sys, throwdown.formats; print({'httpx', 'fastapi', 'numba', 'torch'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
