"""The host of rpscontest and pltw entries. It runs on Python 2.7 and on Python 3, so it imports nothing of ours."""

# mypy: ignore-errors

import json
import os
import random
import sys
import time
import traceback

FROM_REFEREE, TO_REFEREE = 3, 4
cpu_time = getattr(time, "process_time", None) or time.clock


def say(line):
    data = line if isinstance(line, bytes) else line.encode("utf-8", "replace")
    os.write(TO_REFEREE, data.replace(b"\n", b"\r")[:8000] + b"\n")


def seed_generators(seed, source):
    """Entries often call `random.seed()`, which must bring in neither the system's randomness nor its clock."""
    entropy = random.Random(seed)
    plain_seed = random.Random.seed

    def reseed(generator, a=None):
        from_clock = isinstance(a, (int, float)) and time.time() - 60 < a <= time.time()
        plain_seed(generator, entropy.getrandbits(64) if a is None or from_clock else a)

    random.Random.seed = reseed
    random.seed = reseed.__get__(random._inst)
    random._urandom = os.urandom = lambda count: bytes(bytearray(entropy.getrandbits(8) for _ in range(count)))
    random.seed()
    if b"numpy" in source:
        __import__("numpy").random.seed(entropy.getrandbits(32))


class WholeScript:
    """An rpscontest entry."""

    def __init__(self, code, filename, setup):
        self.code, self.names = code, {"__file__": os.path.abspath(filename)}
        self.previous, self.started = "", cpu_time()
        self.letters = tuple("RPS" if setup["game"]["has_classic_moves"] else str(setup["game"]["letters"]))

    def choose(self):
        self.names["input"] = self.previous
        run(self.code, self.names)
        output = self.names.get("output")
        return output if output in self.letters else "?" + repr(output)

    def hear(self, mine, theirs, scores):
        self.previous = theirs

    def details(self):
        return {"cpu": repr(cpu_time() - self.started)}


class Team:
    """A pltw entry, on either Python. `names` are its file's globals."""

    def __init__(self, names, setup):
        game = setup["game"]
        self.move, self.payoffs, self.letters = names["move"], game["payoffs"], str(game["letters"])
        self.spelling = "bc" if game["cooperative_move"] else "cb"
        self.histories, self.scores = ["", ""], [0, 0]

    def choose(self):
        # Whole scores are ints, as at home, where dividing them rounds down.
        answer = self.move(*self.histories + [int(score) if score % 1 == 0 else score for score in self.scores])
        if isinstance(answer, (str, type(b"".decode()))) and answer in ("c", "b"):
            return self.letters[self.spelling.index(answer)]
        return "?" + repr(answer)

    def hear(self, mine, theirs, scores):
        moves = [self.letters.index(mine), self.letters.index(theirs)]
        for seat in (0, 1):
            self.histories[seat] += self.spelling[moves[seat]]
            self.scores[seat] += self.payoffs[moves[seat]][moves[1 - seat]]

    def details(self):
        return {}


def load_team(code, filename, setup):
    names = {"__file__": os.path.abspath(filename), "__name__": filename.partition(".")[0]}
    run(code, names)
    if not callable(names.get("move")):
        raise NameError("it defines no function named move")
    return Team(names, setup)


def run(code, names):
    try:
        exec(code, names)
    except SystemExit:
        pass  # A way to end early.


def play(format_name, filename):
    lines = os.fdopen(FROM_REFEREE, "rb")
    seed, setup = lines.readline().split(b"\t")[:2]
    with open(filename, "rb") as file:
        source = file.read()
    seed_generators(int(seed), source)
    code = compile(source + b"\n", filename, "exec", 0, True)
    bot = {"rpscontest": WholeScript, "pltw": load_team}[format_name](code, filename, json.loads(setup))
    say("ready")
    for line in iter(lines.readline, b""):
        if line == b"who\n":
            say("\t".join(map("=".join, bot.details().items())))
            continue
        if line != b"go\n":
            bot.hear(str(line[:1].decode()), str(line[1:2].decode()), "")
        say(bot.choose())


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    try:
        play(sys.argv.pop(1), sys.argv.pop())
    except Exception:
        kind, error, trace = sys.exc_info()
        frames = [frame for frame in traceback.format_tb(trace) if __file__ not in frame][-10:]
        say("!" + "".join([kind.__name__, ": ", str(error), "\n"] + frames).rstrip())
