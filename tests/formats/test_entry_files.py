import pickle
import shutil

import pytest

from tests.formats.bots import PAPER, fault_of, load, moves_of, write
from throwdown import InputError
from throwdown.formats import load_entries
from throwdown.formats.entries import entry_files
from throwdown.game import Rules
from throwdown.tournament.play.match import run_match

WITH_FILES = {
    "team/bot.py": """
        import os, pathlib
        import helper
        from . import relative
        from package.inner import ONE
        from team.by_folder import TWO
        def player(prev):
            import late
            moves = open("a.txt").read() + (pathlib.Path(__file__).parent / "data" / "b").read_text()
            moves += open(f"part{ONE}.csv").read() + late.MOVE
            helper.calls += 1
            with open("a.txt", "a") as own, open("log", "w") as log:
                log.write("written")
            return moves[helper.calls - 1]
    """,
    "team/helper.py": "calls = 0",
    "team/relative.py": "",
    "team/by_folder.py": "TWO = 2",
    "team/late.py": "MOVE = 'R'",
    "team/package/inner.py": "ONE = 1",
    "team/a.txt": "P",
    "team/data/b": "S",
    "team/part1.csv": "P",
}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("in_process", [False, True])
def test_each_seat_gets_its_own_copy_of_helpers_and_data(tmp_path, in_process):
    entrant = load(write(tmp_path, WITH_FILES), in_process=in_process)
    before = snapshot(tmp_path)
    assert moves_of(entrant) == "PSPR"
    assert run_match(entrant, entrant, Rules(rounds=4), 0).moves == (b"\1\2\1\0",) * 2
    assert snapshot(tmp_path) == before


def test_files_written_in_one_match_are_gone_in_the_next(tmp_path):
    bot = "import os\nMOVE = 'RP'[not os.path.exists('memory')]\nopen('memory', 'w')\ndef player(prev): return MOVE"
    entrant = load(write(tmp_path, {"bot.py": bot}))
    assert moves_of(entrant) == moves_of(entrant) == "PPPP"


def test_a_portable_entry_needs_none_of_its_files(tmp_path):
    entrant = load(write(tmp_path, WITH_FILES))
    sent = pickle.dumps(entrant.portable())
    shutil.rmtree(tmp_path / "team")
    arrived = pickle.loads(sent)
    assert (moves_of(arrived), arrived.fingerprint()) == ("PSPR", entrant.fingerprint())


def test_data_over_the_limit_is_linked_here_but_cannot_travel(tmp_path, monkeypatch):
    monkeypatch.setattr(entry_files, "MAX_BYTES", 10)
    entrant = load(write(tmp_path, {"bot.py": "def player(prev): return open('big').read(1)", "big": "P" * 11}))
    assert moves_of(entrant) == "PPPP"
    with pytest.raises(InputError, match="cannot be sent to other machines"):
        entrant.portable()


def test_the_fingerprint_follows_the_entrys_own_files_only(tmp_path):
    path = write(tmp_path, WITH_FILES)
    original = load(path).fingerprint()
    write(tmp_path, {"team/other.py": PAPER, "team/os.py": PAPER, "team/README.md": "", "team/results/x.json": ""})
    assert load(path).fingerprint() == original
    seen = {original}
    for name in ("bot.py", "helper.py", "data/b"):
        with (tmp_path / "team" / name).open("a") as file:
            file.write("\n")
        seen.add(load(path).fingerprint())
    assert len(seen) == 4


def test_an_entrys_name_shadows_no_library(tmp_path):
    files = {
        "absent_library.py": "from absent_library import Model\n" + PAPER,
        "fractions.py": "from fractions import Fraction\n" + PAPER,
        "user.py": "from fractions import Fraction\n" + PAPER,
        "user_of_absent.py": "import absent_library\n" + PAPER,
    }
    write(tmp_path, files)
    absent, fractions, user, user_of_absent = load_entries(str(tmp_path))
    assert moves_of(fractions) == moves_of(user) == "PPPP"
    assert all("No module named 'absent_library'" in fault_of(each) for each in (absent, user_of_absent))


def test_a_helper_may_have_a_librarys_name(tmp_path):
    files = {"bot.py": "from statistics import MOVE\ndef player(prev): return MOVE", "statistics.py": "MOVE = 'S'"}
    assert moves_of(load(write(tmp_path, files))) == "SSSS"
