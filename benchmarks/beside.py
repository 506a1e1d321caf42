"""This checkout beside another, such as an earlier release, on one core.

    python benchmarks/beside.py PEER

Each measure runs in a process of its own, in turn for the two checkouts. It is the least processor time of its repeats.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PRELUDE = """
import resource, tempfile, time, gymnasium, numpy as np, throwdown as td, throwdown.envs

def least(work, repeats):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start
    return min(once() for _ in range(repeats))

def match(rules):
    return least(lambda: td.evaluate("champion", "markov", rules, matches=10, seed=1, exploitability=False), 4) / 10

def step(config, steps):
    def train(steps):
        quiet = {"steps": steps, "evaluation.every": 0, "evaluation.final_matches": 0}
        with tempfile.TemporaryDirectory() as folder:
            td.train(config, folder, overrides=quiet, seed=1)
    short = least(lambda: train(steps // 5), 2)
    return (least(lambda: train(steps), 1) - short) / (steps - steps // 5)

def vector_step():
    env = gymnasium.make_vec("throwdown/Match-v0", 1024, opponents="quiz", autoreset_mode="SameStep")
    actions = np.random.default_rng(0).integers(3, size=(1000, 1024))
    env.reset(seed=1)
    return least(lambda: [env.step(row) for row in actions], 8) / actions.size

def tournament():
    return least(lambda: td.play_tournament("dilemma", "dilemma", matches=50, seed=1), 4)
"""
MEASURES = {
    "A match of five moves": "match('lizard-spock')",
    "A match of the classic champion": "match('classic')",
    "A step of training `memory`": "step('memory', 163_840)",
    "A step of training `quick`": "step('quick', 2_048_000)",
    "A round of the vector env": "vector_step()",
    "A tournament of the dilemma's bots": "tournament()",
}


def measure(checkout: Path, expression: str) -> tuple[float, float]:
    """Its seconds, and the process's peak memory in megabytes."""
    program = f"{PRELUDE}\nprint({expression}, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)"
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
        output = subprocess.check_output([sys.executable, "-c", program], cwd=folder, env=environment)
    seconds, megabytes = map(float, output.split())
    return seconds, megabytes


if __name__ == "__main__":
    for name, expression in MEASURES.items():
        if not sys.argv[2:] or any(word in name for word in sys.argv[2:]):
            (theirs, _), (ours, memory) = (
                measure(each, expression) for each in (Path(sys.argv[1]), Path(__file__).parents[1])
            )
            print(
                f"{name:36}{ours:10.3g} s, in {memory:5.0f} MB; the peer {theirs:10.3g} s: {ours / theirs:.2f}x",
                flush=True,
            )
