"""Exports at full length under the tests' stand-alone referees: do they mix as the product does, and how fast?

A move's time is that of a whole match against a fixed list of moves, less that of a match of one round. The peer is the
NumPy export for the same game. It needs a checkout and the `native` extra, and takes about five minutes.
"""

import argparse
import random
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.formats.export.contest import (
    NATIVE,
    environment_for,
    export,
    hard_opponents,
    mixes_of_both,
    numpy_only_python,
    referee_command,
    refereed,
    win_rate,
)
from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules, parse_rules
from throwdown.opponents.zoo import zoo_entrant
from throwdown.roster import resolve_one

# The first of each is the peer.
FORMATS = {"classic": ("fcc", "kaggle", "ruby", "c", *NATIVE), "dynamite-strict": ("softwire", *NATIVE)}
# A shim's Python is not this process's child, so its CPU time is not known.
SHIMS = ("ruby", "c")
TIMED_ROUNDS = 1000
NATIVE_REPEATS = 9
TARGET_SPEED_UP = 50
PASS_MARK = 0.6


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timings(agent: Entrant, format: str, rules: Rules, folder: Path, python: Path | None) -> tuple[float, float, int]:
    """The milliseconds of a move and of starting up, and the file's size."""
    path, _ = export(agent, format, folder, rules)
    command, clock = (
        referee_command(format, path, rules, python),
        time.perf_counter if format in SHIMS else children_cpu,
    )

    def match_ms(rounds: int) -> float:
        lines = "\n".join([f"new {rules.rounds}", *random.Random(0).choices("RPS", k=rounds), ""])
        began = clock()
        subprocess.run(command, input=lines.encode(), env=environment_for(python), capture_output=True, check=True)
        return 1000 * (clock() - began)

    repeats = range(NATIVE_REPEATS if format in NATIVE else 1)
    start, whole = (statistics.median(match_ms(rounds) for _ in repeats) for rounds in (1, TIMED_ROUNDS))
    return (whole - start) / (TIMED_ROUNDS - 1), start, path.stat().st_size


def compare(agent: Entrant, rules: Rules, formats: list[str], folder: Path, numpy_python: Path) -> None:
    print(f"{rules.spec}:")
    peer = None
    for format in formats:
        python = None if format in NATIVE else numpy_python
        exported, product = mixes_of_both(agent, format, folder, python, rules, hard_opponents())
        move, start, size = timings(agent, format, rules, folder, python)
        peer = peer or move
        print(
            f"  {format:11} {size / 1000:5.0f} kB  mixes differ by at most {np.abs(exported - product).max():.1e}"
            f" in {len(exported)} rounds  {start:4.0f} ms to start  {move:6.3f} ms a move"
            f" ({'elapsed' if format in SHIMS else 'CPU'})  {peer / move:5.1f} x as fast as {formats[0]}"
        )


def free_code_camp(agent: Entrant, folder: Path, python: Path) -> None:
    path, rules = export(agent, "fcc", folder)
    print("freeCodeCamp's four matches in one process:")
    with refereed(referee_command("fcc", path, rules, python), folder / "log", environment_for(python)) as play:
        for name in ("quincy", "abbey", "kris", "mrugesh"):
            with zoo_entrant(name).player() as opponent:
                print(f"  {name:8} {win_rate(play(opponent, rules)):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classic", default="champion", help="the agent for rock-paper-scissors")
    parser.add_argument("--dynamite", default="champion", help="the agent for Dynamite")
    parser.add_argument("--python", type=Path, help="another Python to run the exports in")
    parser.add_argument("--native-only", action="store_true", help="measure only the native formats and their peers")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        python = arguments.python or numpy_only_python(folder)
        for spec, (rules, (peer, *others)) in zip(
            (arguments.classic, arguments.dynamite), FORMATS.items(), strict=True
        ):
            formats = [peer, *(NATIVE if arguments.native_only else others)]
            compare(resolve_one(spec, rules), parse_rules(rules), formats, folder, python)
        if not arguments.native_only:
            free_code_camp(resolve_one(arguments.classic, "classic"), folder, python)
    print(f"Targets: js and library {TARGET_SPEED_UP} x as fast; {PASS_MARK:.0%} in each freeCodeCamp match")


if __name__ == "__main__":
    main()
