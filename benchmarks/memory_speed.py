"""What the `memory` config costs to train and to score, here and in another checkout, on one core.

    python benchmarks/memory_speed.py PEER

The peer trains for its whole budget, and this checkout for a tenth of its own. Times are whole commands.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from throwdown.agents import load_agent
from throwdown.training.config.loading import load_config

TRAIN = "train memory --seed 1 --workers 1 --set evaluation.final_matches=0"
EVALUATE = "evaluate run --against roshambo --matches 3 --seed 1 --workers 1 --json"


def measure(checkout: Path, budget: str) -> tuple[float, float, float]:
    """The seconds of training, its steps a second, and the seconds of evaluation."""
    with tempfile.TemporaryDirectory() as folder:

        def timed(command: str) -> tuple[float, str]:
            environment, start = os.environ | {"PYTHONPATH": str(checkout.resolve())}, time.perf_counter()
            arguments = [sys.executable, "-m", "throwdown", *command.split()]
            done = subprocess.run(arguments, cwd=folder, env=environment, check=True, capture_output=True, text=True)
            return time.perf_counter() - start, done.stdout

        timed(f"{TRAIN} --set steps=1 --set ppo.sequence=8 --out warm-up")
        timed("match warm-up random")
        start_up, _ = timed(f"{TRAIN} --set steps=1 --set ppo.sequence=8 --out start-up")
        training, _ = timed(f"{TRAIN} {budget} --out run")
        evaluation, scores = timed(EVALUATE)
        rate = load_agent(Path(folder, "run")).steps / (training - start_up)
    score = json.loads(scores)[0]["population_return"]
    print(f"{checkout}: trained in {training:.0f} s, {rate:,.0f} steps/s; scored {score:.1f} in {evaluation:.0f} s")
    return training, rate, evaluation


if __name__ == "__main__":
    theirs = measure(Path(sys.argv[1]), "")
    ours = measure(Path(__file__).parents[1], f"--set steps={load_config('memory').steps // 10}")
    for name, our, their in zip(("Training time", "Steps a second", "Evaluation time"), ours, theirs, strict=True):
        print(f"{name}: {our / their:.2f}x")
