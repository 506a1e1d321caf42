"""Playing exports under the stand-alone referees, and comparing them with the product."""

import contextlib
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np

from throwdown import Player
from throwdown.engine.seat import Seat
from throwdown.formats.export import export_agent
from throwdown.game.moves import LETTERS

HERE = Path(__file__).parent
SUFFIXES = {"ruby": ".rb", "c": ".c"}
# Compiled and array code add float32 numbers in different orders.
TOLERANCE = 1e-3


def numpy_only_python(folder):
    """A program that runs this Python with the standard library, NumPy and nothing else."""
    packages = folder / "packages"
    packages.mkdir()
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)
    program = folder / "python"
    command = f'PYTHONPATH={shlex.quote(str(packages))} exec {shlex.quote(sys.executable)} -S "$@"'
    program.write_text(f"#!/bin/sh\nOPENBLAS_NUM_THREADS=1 {command}\n")
    program.chmod(0o755)
    return program


def export(entrant, format, folder, rules=None):
    path = folder / f"entry_{format}{SUFFIXES.get(format, '.py')}"
    return path, export_agent(entrant, format, path, "Entry", rules, force=True)


def log_mixes(path):
    """Make an export print the mix behind each move to stderr."""
    draw, text = "weighted(self.match, self.mix)", path.read_text()
    assert text.count(draw) == 1
    path.write_text(text.replace(draw, f"print(*self.mix, file=__import__('sys').stderr, flush=True) or {draw}"))


@contextlib.contextmanager
def refereed(format, path, python):
    """A function that plays one match against a Player, and gives that one's Seat. Stderr goes to a .log file."""
    entry = path
    if format == "c":
        entry = path.with_suffix(".so")
        flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
        subprocess.run(["gcc", *flags, "-o", entry, path], check=True)
    referee = ["ruby", HERE / "referee.rb"] if format == "ruby" else [python, HERE / "referee.py", format]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    environment, log = os.environ | {"THROWDOWN_PYTHON": str(python)}, path.with_suffix(".log")
    with (
        log.open("w") as errors,
        subprocess.Popen([*referee, entry], cwd=path.parent, env=environment, stderr=errors, **pipes) as process,
    ):

        def play(opponent, rules):
            seat = Seat(opponent, rules, "Entry", seed=1)
            print("new", rules.rounds, file=process.stdin)
            match = opponent.match
            while match.round < rules.rounds and not 0 < rules.target <= max(match.my_score, match.their_score):
                move = seat.choose()
                print(LETTERS[move], file=process.stdin)
                answer = process.stdout.readline().strip()
                assert answer in tuple(LETTERS[: rules.moves]), log.read_text()[-2000:]
                seat.tell(move, LETTERS.index(answer))
            return seat

        yield play


def product_mixes(entrant, rules, rounds):
    """What the product would have drawn from before each of these rounds, given as (its move, the opponent's)."""
    with entrant.player() as player:
        seat, mixes = Seat(player, rules, "Opponent", seed=0), []
        for mine, theirs in rounds:
            assert seat.choose() >= 0, seat.fault
            mixes.append(player.mix)
            seat.tell(mine, theirs)
    return np.array(mixes)


def win_rate(opponents_seat):
    """The entry's share of the decisive rounds, as freeCodeCamp counts it."""
    steps = [(mine - theirs) % 3 for theirs, mine in opponents_seat.rounds_told()]
    return steps.count(1) / max(1, steps.count(1) + steps.count(2))


def mixes_of_both(entrant, format, folder, python, rules=None):
    """An export's mixes over a whole match, and the product's for the same history."""
    path, rules = export(entrant, format, folder, rules)
    log_mixes(path)
    with refereed(format, path, python) as play:
        rounds = [told[::-1] for told in play(Turncoat(), rules).rounds_told()]
    return np.loadtxt(path.with_suffix(".log")), product_mixes(entrant, rules, rounds)


class Turncoat(Player):
    """In turn it beats the last move, cycles and plays at random, with some noise throughout."""

    def start(self):
        self.rng, self.last = random.Random(5), 0

    def choose(self):
        match = self.match
        phase = match.round // 25 % 3
        if phase == 2 or self.rng.random() < 0.15:
            return self.rng.choice(match.legal_moves)
        return match.my_moves[-1].counter % 3 if phase == 0 and match.round else (self.last + 1) % 3

    def result(self, you, them, outcome):
        self.last = them
