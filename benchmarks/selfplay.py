"""Ways for a league without scripted bots to make its own variety: `memory-selfplay`, short, with one thing changed.

Each is scored against the generated bots, which none of them has met. Name rows to run only those.
"""

import sys

from throwdown.tournament import evaluate
from throwdown.training.config.loading import load_config
from throwdown.training.run.trainer import Trainer

SHORT = "seed=1", "steps=1_000_000"
ROWS = {
    "untrained": [],
    "plain": ["league.snapshot_noise=0", "league.handicap=0"],
    "noise": ["league.handicap=0"],
    "handicaps": ["league.snapshot_noise=0"],
    "both": [],
}

if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        trainer = Trainer(load_config("memory-selfplay", [*SHORT, *ROWS[name]]))
        if name != "untrained":
            trainer.train()
        (score,) = evaluate(trainer.agent(), "generated", matches=8, seed=1, exploitability=False, workers=1)
        print(f"{name:12}{score.population_return.value:.0f}", flush=True)
