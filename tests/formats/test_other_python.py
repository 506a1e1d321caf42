"""`--python`, with an interpreter that has neither Throwdown nor NumPy."""

import ast
import json
import sys
import venv
from pathlib import Path

import pytest

from tests.cli.running import throwdown
from tests.formats.bots import EXAMPLES, PAPER, fault_of, load, moves_of, needs, write
from throwdown import InputError, formats
from throwdown.formats import LoadOptions
from throwdown.formats.entries.contests.python2 import find_python2
from throwdown.game import MatchView
from throwdown.tournament import play_match

NEEDS_LIBRARY = "import only_there\ndef agent(obs, conf): return only_there.SIGN"
DIARIST = """
    import random
    from throwdown import Move, Outcome, Player
    class Diarist(Player):
        def start(self):
            self.write(self.match.rules.game.names, {**self.match.rules.opening(), "random_state": 0})
        def choose(self):
            match = self.match
            self.write({name: getattr(match, name) for name in FIELDS})
            self.write(match.rules.spec, match.rules.rounds, match.rules.has_dynamite, match.rules.game.payoffs)
            self.write([(move, move.name, move.letter, move.value, move.counter) for move in match.legal_moves])
            self.write(match.payoff(1, 0), match.move(" Paper") is match.move("p"), match.their_moves[-2:])
            self.write(random.random(), random.Random().random(), match.my_moves.count(Move.ROCK))
            return match.rng.choice(match.legal_moves) if match.round != 5 else "lizard"
        def result(self, you, them, outcome):
            self.write(you, them, Outcome(outcome), self.match.round)
        def write(self, *seen):
            with open(DIARY, "a") as diary:
                print(repr(seen), file=diary)
"""


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a bare environment")
    venv.create(folder, symlinks=True)
    next(folder.glob("lib/*/site-packages")).joinpath("only_there.py").write_text("SIGN = 2")
    return folder


def test_entries_get_that_pythons_packages_and_none_of_ours(tmp_path, bare):
    entry = write(tmp_path, {"bot.py": NEEDS_LIBRARY, "numeric.py": "import numpy\n" + PAPER})
    assert [moves_of(load(entry, python=python)) for python in (bare, bare / "bin" / "python")] == ["SSSS"] * 2
    fault = fault_of(load(tmp_path / "numeric.py", python=bare))
    assert "No module named 'numpy'" in fault
    assert "Note: install numpy into the Python environment that runs it" in fault
    assert "requirements-kaggle.txt" not in fault


def test_a_missing_file_of_the_entrants_own_is_named(tmp_path, bare):
    write(tmp_path, {"plain.py": "import my_helper\n" + PAPER, "relative.py": "from .my_helper import x\n" + PAPER})
    plain, relative = (fault_of(load(tmp_path / name, python=bare)) for name in ("plain.py", "relative.py"))
    assert "Note: the entry's own file my_helper.py is missing" in plain
    assert relative.endswith("Note: the entry's own file my_helper.py is missing; put it beside the entry")
    data = write(tmp_path, {"data.py": "open('weights.npy')\n" + PAPER})
    assert "Note: if that file is the entry's own, put it beside the entry" in fault_of(load(data, python=bare))


@pytest.mark.parametrize("flags", [[], ["--in-process"]])
def test_a_missing_import_names_the_remedy_under_the_standings(tmp_path, flags):
    ran = throwdown("tournament", write(tmp_path, {"bot.py": NEEDS_LIBRARY}), "rock", "--matches", 1, *flags)
    assert "run it with a Python environment that has only_there" in ran.out
    assert "requirements-kaggle.txt" in ran.out


@pytest.mark.parametrize("starter", ["fcc", "kaggle", "player", "softwire_python"])
def test_a_seeded_match_is_the_same_there(bare, starter):
    here, there = (
        play_match(EXAMPLES / f"{starter}_starter.py", "random", "dynamite:rounds=30", 1, LoadOptions(python=python))
        for python in (None, bare)
    )
    assert here == there
    assert here.rounds == 30


@pytest.mark.parametrize("rules", ["dynamite:sticks=2,", "lizard-spock:", "{}/game.yaml:"])
def test_a_player_sees_there_all_that_it_sees_here(tmp_path, bare, rules):
    game = "moves: [rock, paper, big stick]\nbeats: {paper: {rock: 2.5}, rock: big stick, big stick: paper}"
    fields = sorted({name for name in vars(MatchView) if name[0] != "_"} - {"rules", "rng", "move", "payoff"})
    entry, diaries = write(tmp_path, {"bot.py": DIARIST, "game.yaml": game}), []
    source = entry.read_text()
    for python in (None, bare):
        diary = tmp_path / f"diary-{len(diaries)}"
        entry.write_text(f"FIELDS, DIARY = {fields}, {str(diary)!r}\n{source}")
        in_force = rules.format(tmp_path) + "rounds=25,invalid=lose-round"
        result = play_match(entry, "random", in_force, 3, LoadOptions(python=python))
        assert (result.rounds, result.invalid_moves) == (25, (1, 0))
        diaries.append(diary.read_text().splitlines())
    assert diaries[0] == diaries[1]


def test_an_entry_that_needs_the_rest_of_throwdown_stays_on_its_python(tmp_path, bare, caplog):
    entry = write(tmp_path, {"rich.py": "from throwdown.game import parse_rules\n" + PAPER})
    assert moves_of(load(entry, python=bare)) == "PPPP"
    assert "rich.py imports Throwdown's own modules" in caplog.text


def test_another_python_or_other_packages_replay_an_entrys_matches(tmp_path, bare):
    arguments = write(tmp_path, {"bot.py": NEEDS_LIBRARY}), "rock", "paper", "-m", 3, "--matches", 1, "--workers", 1

    def resumed(*flags):
        ran = throwdown("tournament", *arguments, "--out", tmp_path / "out", "--resume", "--json", *flags)
        forfeits = sum(standing["forfeits"] for standing in json.loads(ran.out)["standings"])
        return int(ran.err.partition("Resuming: ")[2].split()[0]), forfeits

    assert [resumed(), resumed("--python", sys.executable)] == [(0, 2), (3, 2)]
    assert [resumed("--python", bare), resumed("--python", bare)] == [(1, 0), (3, 0)]
    next(bare.glob("lib/*/site-packages")).joinpath("new-1.0.dist-info").mkdir()
    assert resumed("--python", bare) == (1, 0)


@needs("python2")
def test_what_is_no_python_3_is_refused(tmp_path, bare):
    (impostor := write(tmp_path, {"impostor": "#!/bin/sh\necho 3"})).chmod(0o755)
    refusals = {"no/such/python": "neither", tmp_path: "neither", impostor: "not a working", find_python2(): "3.7 or"}
    for python, message in refusals.items():
        ran = throwdown("match", "rock", "paper", "--python", python)
        assert ran.code == 2
        assert message in ran.err
    with pytest.raises(InputError, match=r"cannot go with `LoadOptions\(python"):
        LoadOptions(in_process=True, python=bare)


def test_what_runs_there_keeps_to_the_syntax_of_python_37():
    folder = Path(formats.__file__).parent / "entries"
    isolation = [folder / "isolation" / f"{name}.py" for name in ("__init__", "launcher", "supervisor", "process_tree")]
    for path in [*folder.glob("hosts/**/*.py"), *isolation, folder.parents[1] / "game" / "moves.py"]:
        ast.parse(path.read_text(), path.name, feature_version=(3, 7))
