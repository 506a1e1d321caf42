"""Exports at full length under the tests' stand-alone referees: do they mix as the product does, and how fast?

The peer is the compiled agent, asked for one move at a time. It needs a checkout, and about a minute and a half.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.formats.export.contest import Turncoat, export, mixes_of_both, numpy_only_python, refereed, win_rate
from throwdown.formats.export import TARGETS, Target
from throwdown.game.entrant import Entrant
from throwdown.opponents.zoo import zoo_entrant
from throwdown.roster import resolve_one
from throwdown.tournament.match import play_match

TARGET_MS = 20
PASS_MARK = 0.6


def compiled_ms(agent: Entrant, rules: str) -> float:
    play_match(agent, Turncoat, rules, seed=0)
    began = time.perf_counter()
    rounds = play_match(agent, Turncoat, rules, seed=0).rounds
    return 1000 * (time.perf_counter() - began) / rounds


def compare(agent: Entrant, target: Target, folder: Path, python: Path) -> None:
    peer = compiled_ms(agent, target.home_rules)
    began, cpu_before = time.perf_counter(), os.times().children_user
    exported, product = mixes_of_both(agent, target.name, folder, python)
    ms = 1000 * (time.perf_counter() - began) / len(exported)
    cpu_ms = 1000 * (os.times().children_user - cpu_before) / len(exported)
    print(
        f"{target.name:9} {len(exported):5} rounds  mixes differ by at most {np.abs(exported - product).max():.1e}"
        f"  {ms:5.1f} ms a move, start-up included  {ms / peer:4.0f} x compiled"
        # A shim's Python is not this process's child, so its CPU time is not known.
        + (f"  {cpu_ms:4.1f} ms of CPU" if target.language == "python" else "")
    )


def free_code_camp(agent: Entrant, folder: Path, python: Path) -> None:
    path, rules = export(agent, "fcc", folder)
    print(f"freeCodeCamp's four matches in one process, from a file of {path.stat().st_size / 1000:.0f} kB:")
    with refereed("fcc", path, python) as play:
        for name in ("quincy", "abbey", "kris", "mrugesh"):
            with zoo_entrant(name).player() as opponent:
                print(f"  {name:8} {win_rate(play(opponent, rules)):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classic", default="champion", help="the agent for the three-move formats")
    parser.add_argument("--dynamite", default="champion", help="the agent for softwire")
    parser.add_argument("--python", type=Path, help="another Python to run the exports in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        python = arguments.python or numpy_only_python(folder)
        for target in TARGETS:
            # The referee for a player export is Throwdown itself.
            if target.name != "player":
                spec = arguments.dynamite if target.name == "softwire" else arguments.classic
                compare(resolve_one(spec, target.home_rules), target, folder, python)
        free_code_camp(resolve_one(arguments.classic, "classic"), folder, python)
    print(f"Targets: under {TARGET_MS} ms a move for fcc and kaggle; {PASS_MARK:.0%} in each freeCodeCamp match")


if __name__ == "__main__":
    main()
