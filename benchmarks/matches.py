"""What a match costs: the champion beside Greenberg, long beside short, and the command's start."""

import subprocess
import sys
import time
from collections.abc import Callable

from throwdown.game import parse_rules
from throwdown.roster import resolve
from throwdown.tournament.play.match import run_match


def seconds(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def match_seconds(player: str, rounds: int, repeats: int) -> float:
    rules = parse_rules(f"classic:rounds={rounds}")
    first, second = resolve([player, "random"], rules)
    return seconds(lambda: run_match(first, second, rules, 1), repeats)


def command(*players: str) -> None:
    arguments = [sys.executable, "-m", "throwdown", "match", *players]
    subprocess.run(arguments, check=True, capture_output=True)


if __name__ == "__main__":
    ours, theirs = match_seconds("champion", 1000, 20), match_seconds("roshambo:greenberg", 1000, 20)
    print(f"champion {ours * 1e3:.1f} ms, Greenberg {theirs * 1e3:.1f} ms: {ours / theirs:.2f}x (target at most 1x)")
    short, long = match_seconds("champion", 10_000, 5), match_seconds("champion", 100_000, 3)
    print(f"100,000 rounds cost {long / short:.1f}x what 10,000 do (target at most 12x)")
    print(f"throwdown match abbey kris, warm: {seconds(lambda: command('abbey', 'kris'), 5):.2f} s (target 1.5 s)")
