"""Agents against the 43 RoShamBo bots, beside the memory network before any training.

python benchmarks/memory.py runs/memory-1 runs/memory-selfplay-1
"""

import sys

from throwdown.agents import AgentEntrant
from throwdown.tournament import evaluate
from throwdown.training.config_file import load_config
from throwdown.training.run.trainer import Trainer

if __name__ == "__main__":
    untrained = AgentEntrant(Trainer(load_config("memory", ["seed=1"])).agent(), "untrained")
    for result in evaluate([untrained, *sys.argv[1:]], "roshambo", matches=3, seed=1, exploitability=False):
        print(f"{result.player:30}{result.population_return}")
