"""The host of rpscontest entries. It runs on Python 2.7 and on Python 3, so it imports nothing of ours."""

# mypy: ignore-errors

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


def play(filename):
    lines = os.fdopen(FROM_REFEREE, "rb")
    seed = int(lines.readline().split(b"\t")[0])
    with open(filename, "rb") as file:
        source = file.read()
    seed_generators(seed, source)
    script = compile(source + b"\n", filename, "exec", 0, True)
    namespace = {"__file__": os.path.abspath(filename)}
    started = cpu_time()
    say("ready")
    for line in iter(lines.readline, b""):
        if line == b"who\n":
            say("cpu=" + repr(cpu_time() - started))
            continue
        namespace["input"] = "" if line == b"go\n" else str(line[1:2].decode())
        try:
            exec(script, namespace)
        except SystemExit:
            pass  # A way to end the round early.
        output = namespace.get("output")
        say(output if output in ("R", "P", "S") else "?" + repr(output))


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    try:
        play(sys.argv.pop())
    except Exception:
        kind, error, trace = sys.exc_info()
        frames = traceback.format_tb(trace)[2:][-10:]
        say("!" + "".join([kind.__name__, ": ", str(error), "\n"] + frames).rstrip())
