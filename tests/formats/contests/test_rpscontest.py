import pytest

from tests.formats.bots import assert_seeded, fault_of, load, moves_of, needs, write
from throwdown.formats.entries import loading
from throwdown.tournament import play_tournament

PYTHON_2 = """
    # caf\xe9
    if not input:
    \tcount = 0
    for each in xrange(2): print "thinking", each
    count += 1
    output = map(str, "RPS")[count / 2]
""".replace("\n    ", "\n").encode("latin-1")


@needs("python2")
def test_python_2_is_used(tmp_path):
    entrant = load(write(tmp_path, {"old.py": PYTHON_2}))
    assert (entrant.format, moves_of(entrant)) == ("rpscontest", "RPPS")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('output = {"R": "P", "P": "S", "S": "R"}[output] if input else "R"', "RPSR"),
        ('output = "P"', "PPPP"),
        ('def player(x):\n    return x or "P"\nlast, output = input, player(input)', "PRPS"),
        ('def go():\n    global output\n    output = input or "P"\ngo()', "PRPS"),
        ('import sys\nif input == "": output = "P"; sys.exit()\noutput = input', "PRPS"),
    ],
)
def test_the_script_runs_whole_each_round_in_one_namespace(tmp_path, script, expected):
    write(tmp_path, {"bot.py": script})
    assert moves_of(load(tmp_path)) == expected


@pytest.mark.parametrize("seed", ["", "int(time.time())"])
def test_reseeding_follows_the_seed_even_in_a_file_named_random(tmp_path, seed):
    script = f"import random, time\nif not input: random.seed({seed})\noutput = random.choice('RPS')"
    assert_seeded(load(write(tmp_path, {"random.py": script})))


def test_faults_are_explained(tmp_path):
    assert fault_of(load(write(tmp_path, {"a.py": "output = input"}))) == "invalid move: ''"
    fault = fault_of(load(write(tmp_path, {"b.py": "output = 'R'\nif input: missing"})))
    assert fault.startswith("NameError")
    assert 'File "b.py", line 2' in fault


def test_without_a_working_python2_it_says_that_python_3_is_used(tmp_path, monkeypatch, caplog):
    write(tmp_path, {"shims/python2": "#!/bin/sh\necho 'pyenv: python2: command not found' >&2; exit 127"}).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "shims"))
    monkeypatch.setattr(loading, "_caveats_given", set())
    assert moves_of(load(write(tmp_path, {"new.py": "output = input or 'RPS'[int(3 / 2 * 1.5)]"}))) == "SRPS"
    assert "run on Python 3" in caplog.text
    fault = fault_of(load(write(tmp_path, {"old.py": PYTHON_2})))
    assert "install Python 2.7" in fault


@needs("python2")
def test_matches_played_on_python_3_are_played_again_once_there_is_a_python2(tmp_path, monkeypatch):
    entry = write(tmp_path, {"bot.py": "output = 'P' if 1 / 2 == 0 else 'S'"})

    def winner():
        tournament = play_tournament([entry, "rock"], "hundred", matches=1, out=tmp_path / "out", resume=True)
        return tournament.standings[0].player

    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        assert winner() == "rock"
    assert [winner(), winner()] == ["bot", "bot"]
    assert (tmp_path / "out" / "matches.jsonl").read_text().count("\n") == 2
