"""Agents against opponents that the `memory` config never meets, beside its network before any training.

    python benchmarks/memory.py memory runs/memory-selfplay-1
    python benchmarks/memory.py champion --rules lizard-spock

Under the classic rules those are the 43 RoShamBo bots, and under any other, six of the zoo's learners.
"""

import argparse

from throwdown.agents.entrant import agent_entrant
from throwdown.tournament import evaluate
from throwdown.training.config.loading import load_config
from throwdown.training.run.trainer import Trainer

LEARNERS = "abbey", "mrugesh", "markov", "history-match", "bandit", "regret-matching"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agents", nargs="+")
    parser.add_argument("--rules", default="classic")
    given = parser.parse_args()
    untrained = agent_entrant(Trainer(load_config("memory", ["seed=1", f"rules={given.rules}"])).agent(), "untrained")
    against, matches = ("roshambo", 5) if given.rules == "classic" else (LEARNERS, 10)
    players = [untrained, *given.agents]
    for result in evaluate(players, against, given.rules, matches=matches, seed=1, exploitability=False, workers=1):
        nets = [f"{name} {score.net.value:.0f}" for name, score in result.opponents.items() if name in LEARNERS]
        print(f"{result.player:30}{result.population_return}", *nets, sep="  ")
