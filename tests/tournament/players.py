"""Players that tests pit against each other."""

import os
import time
from pathlib import Path

from tests.letters import parse_moves
from throwdown import Move, Player
from throwdown.game.entrant import FactoryEntrant


class Scripted(Player):
    """Hands in each item in turn, raising those that are exceptions, and then repeats the last."""

    def __init__(self, script):
        self.script = parse_moves(script) if isinstance(script, str) else script

    def choose(self):
        item = self.script[min(self.match.round, len(self.script) - 1)]
        if isinstance(item, BaseException):
            raise item
        return item


def scripted(name, script):
    return FactoryEntrant(lambda: Scripted(script), name)


class Witness(Player):
    """Plays at random, and writes down which process played and when.

    It dawdles in the process that made it, so that workers are sure to be started and to get matches.
    """

    def __init__(self, diary, home):
        self.diary, self.home = diary, home

    def start(self):
        started = time.monotonic()
        time.sleep(0.5 if os.getpid() == self.home else 0.03)
        with Path(self.diary).open("a") as diary:
            print(os.getpid(), started, time.monotonic(), file=diary)

    def choose(self):
        return self.match.rng.choice([Move.ROCK, Move.ROCK, Move.PAPER, Move.SCISSORS])


def witness(diary, dawdle=True):
    home = os.getpid() if dawdle else None
    entrant = FactoryEntrant(lambda: Witness(diary, home), "witness")
    # Neither its diary nor its dawdling changes its play.
    entrant.fingerprint = "witness".lower
    return entrant


def visits(diary):
    """(process id, start, end) for each match of a witness."""
    lines = diary.read_text().splitlines() if diary.exists() else []
    return [(int(pid), float(start), float(end)) for pid, start, end in map(str.split, lines)]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
