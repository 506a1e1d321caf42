"""What fair play costs: a 1000-round match between two trivial entries, fresh state included.

The peers are the same match in process, and the least that a new interpreter for each entry would cost.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from throwdown.formats import LoadOptions, load_entries
from throwdown.game import Rules
from throwdown.tournament.play.match import run_match

TARGET_SECONDS = 0.15
REPEATS = 15

ENTRIES = {
    "fcc.py": "def player(previous):\n    return previous or 'R'\n",
    "kaggle.py": "def agent(observation, configuration):\n    return observation.step % 3\n",
    "player.py": "from throwdown import Player\nclass Rock(Player):\n    def choose(self):\n        return 0\n",
    "rpscontest.py": "output = input or 'R'\n",
    "ruby.rb": "class Rock < Player\n  def choose; :rock end\nend\n",
    "c.c": "char GetMove(char *Moves) { return 'R'; }\n",
    "csharp.cs": "class Bot { public static char GetMove(string Moves) { return 'R'; } }\n",
    "softwire.js": "module.exports = { makeMove: () => 'R' };\n",
}


def median_seconds(job: Callable[[], object]) -> float:
    job()
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def match_seconds(path: Path, in_process: bool = False) -> float:
    (entrant,) = load_entries(str(path), LoadOptions(in_process=in_process))
    match = partial(run_match, entrant, entrant, Rules(), seed=0)
    if fault := match().faults[0]:
        raise SystemExit(f"{path.name}: {fault}")
    return median_seconds(match)


def start_two_interpreters() -> None:
    for process in [subprocess.Popen([sys.executable, "-c", "import throwdown"]) for _ in range(2)]:
        process.wait()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, source in ENTRIES.items():
            (folder / name).write_text(source)
        in_process = match_seconds(folder / "fcc.py", in_process=True)
        cold = median_seconds(start_two_interpreters)
        print(f"{'in process':28} {in_process:6.3f} s")
        print(f"{'starting two interpreters':28} {cold:6.3f} s")
        for name in ENTRIES:
            seconds = match_seconds(folder / name)
            print(
                f"{'isolated ' + Path(name).stem:28} {seconds:6.3f} s  {seconds / in_process:5.1f} x in process"
                f"  {seconds / cold:5.2f} x starting two interpreters"
            )
    print(f"Target for fcc, kaggle and player: under {TARGET_SECONDS} s")


if __name__ == "__main__":
    main()
