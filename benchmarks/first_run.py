"""How long commands take when nothing is compiled yet: python benchmarks/first_run.py [PEER].

The peer is a checkout of another version, such as `git worktree add ../peer COMMIT` makes.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMANDS = "match abbey kris", "match champion kris", "train quick --set steps=8192"


def seconds(checkout: Path, command: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"THROWDOWN_CACHE": f"{folder}/cache", "PYTHONPATH": str(checkout.resolve())}
        arguments, start = [sys.executable, "-m", "throwdown", *command.split()], time.perf_counter()
        subprocess.run(arguments, cwd=folder, env=environment, check=True, capture_output=True)
        return time.perf_counter() - start


if __name__ == "__main__":
    for command in COMMANDS:
        ours, *peers = (
            seconds(checkout, command) for checkout in (Path(__file__).parents[1], *map(Path, sys.argv[1:]))
        )
        print(f"{command}: {ours:.1f} s", *(f"{ours / peer:.2f}x the peer's {peer:.1f} s" for peer in peers), sep=", ")
