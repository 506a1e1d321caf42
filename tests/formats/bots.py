"""Writing small entries, and playing them against a fixed list of moves."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.letters import parse_moves, spell_moves
from throwdown import Player
from throwdown.formats import LoadOptions, load_entries
from throwdown.formats.entries.contests.python2 import find_python2
from throwdown.game.entrant import FactoryEntrant
from throwdown.game.rules import parse_rules
from throwdown.tournament.play.match import run_match

EXAMPLES = Path(__file__).parents[2] / "examples" / "bots"
PAPER = "def player(previous): return 'P'\n"


def needs(*programs):
    """Skip where a runtime is missing, except in CI, where the test then fails."""
    missing = [name for name in programs if not (find_python2() if name == "python2" else shutil.which(name))]
    return pytest.mark.skipif(bool(missing) and os.environ.get("CI") != "true", reason=f"needs {', '.join(missing)}")


def write(folder, files):
    """Returns the path of the first file."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
        (folder / name).write_bytes(data)
    return folder / next(iter(files))


def run_python(folder, script):
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def load(path, **options):
    (entrant,) = load_entries(str(path), LoadOptions(**options))
    return entrant


def scripted(letters, name="script"):
    moves = parse_moves(letters)

    class Script(Player):
        def choose(self):
            return moves[self.match.round]

    return FactoryEntrant(Script, name)


def meet(entrant, letters="RPSS", rules="classic", seed=1):
    """A match as long as the script."""
    return run_match(entrant, scripted(letters), parse_rules(rules).with_rounds(len(letters)), seed)


def moves_of(entrant, letters="RPSS", rules="classic", seed=1):
    result = meet(entrant, letters, rules, seed)
    assert result.faults == (None, None), result.faults[0]
    return spell_moves(result.moves[0])


def fault_of(entrant, letters="RPSS", rules="classic"):
    result = meet(entrant, letters, rules)
    assert result.winner == 1
    assert result.faults[0]
    return result.faults[0]


def assert_seeded(entrant):
    first, again, other = (moves_of(entrant, "R" * 40, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) > 1
