"""Playing exports under the stand-alone referees, and comparing them with the product."""

import contextlib
import os
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from throwdown import Player
from throwdown.engine.program import CompiledPlayer
from throwdown.engine.seat import Seat
from throwdown.formats.export import export_agent
from throwdown.opponents.zoo import zoo_entrant

HERE = Path(__file__).parent
SUFFIXES = {"ruby": ".rb", "c": ".c", "js": ".js", "library": ".so", "native-ruby": ".rb", "onnx": ".onnx"}
NATIVE = ("js", "library", "native-ruby")
# Compiled and array code add float32 numbers in different orders.
TOLERANCE = 1e-3
NATIVE_TOLERANCE = 1e-4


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


def export(entrant, format, folder, rules=None, name="Entry"):
    """Here the format `native-ruby` stands for `ruby --native`."""
    path, plain = folder / f"entry_{format.replace('-', '_')}{SUFFIXES.get(format, '.py')}", format.split("-")[-1]
    return path, export_agent(entrant, plain, path, name, rules, force=True, native=format in NATIVE, trial=False)


def log_mixes(path):
    """Make an export that runs in Python print the mix behind each move to stderr."""
    draw, text = "choose_move(self.settings, self.seat)", path.read_text()
    assert text.count(draw) == 1
    path.write_text(text.replace(draw, f"({draw}, print(*self.mix, file=__import__('sys').stderr, flush=True))[0]"))


def referee_command(format, path, rules, python=None, mixes=False, dialect="runner"):
    """With `mixes`, the referee of a native export prints each mix to stderr."""
    asking = [str(rules.moves)] if mixes and format in NATIVE else []
    if format == "js":
        return [shutil.which("node"), HERE / "referee.cjs", path, dialect, *asking]
    if format.endswith("ruby"):
        moves = rules.game.letters, ",".join(rules.game.names)
        return [shutil.which("ruby"), HERE / "referee.rb", path, *moves, *asking]
    if format == "c":
        flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
        subprocess.run(["gcc", *flags, "-o", path.with_suffix(".so"), path], check=True)
    if format in ("c", "library"):
        subprocess.run(["gcc", "-o", path.parent / "referee", HERE / "referee.c", "-ldl"], check=True)
        return [path.parent / "referee", path.with_suffix(".so"), *asking]
    return [python, HERE / "referee.py", format, path]


def environment_for(python):
    """With no Python given, PATH leads to no program at all."""
    return os.environ | {"THROWDOWN_PYTHON": str(python)} if python else {"PATH": os.devnull}


@contextlib.contextmanager
def refereed(command, log, environment):
    """A function that plays one match against a Player, and gives that one's Seat. Stderr goes to the log."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=log.parent, env=environment, stderr=errors, **pipes) as process,
    ):

        def play(opponent, rules):
            seat, letters = Seat(opponent, rules, "Entry", seed=1), tuple(rules.game.letters)
            print("new", rules.rounds, file=process.stdin)
            match = opponent.match
            while match.round < rules.rounds and not 0 < rules.target <= max(match.my_score, match.their_score):
                move = seat.choose()
                print(letters[move], file=process.stdin)
                answer = process.stdout.readline().strip()
                assert answer in letters, log.read_text()[-2000:]
                seat.tell(move, letters.index(answer))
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


def mixes_of_both(entrant, format, folder, python=None, rules=None, opponents=(), name="Entry", dialect="runner"):
    """An export's mixes over a match against each opponent, and the product's for the same histories."""
    path, rules = export(entrant, format, folder, rules, name)
    if format not in NATIVE:
        log_mixes(path)
    command, log = referee_command(format, path, rules, python, True, dialect), path.with_suffix(".log")
    with refereed(command, log, environment_for(python)) as play:
        played = [[told[::-1] for told in play(each, rules).rounds_told()] for each in opponents or [Turncoat()]]
    return np.loadtxt(log), np.concatenate([product_mixes(entrant, rules, rounds) for rounds in played])


def hard_opponents():
    """A learner keeps the mix near the point where it tips, which is where rounding shows most."""
    return [Turncoat(), CompiledPlayer(zoo_entrant("markov"))]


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
