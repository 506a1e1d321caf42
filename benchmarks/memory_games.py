"""The `memory` config under other games, beside a GRU on the same observation that gets the same processor time.

python benchmarks/memory_games.py lizard-spock well
"""

import contextlib
import sys
import time

from throwdown.agents import AgentEntrant
from throwdown.tournament import evaluate
from throwdown.training.config_file import load_config
from throwdown.training.run.trainer import Trainer

HELD_OUT = "abbey", "mrugesh", "markov", "history-match", "bandit", "regret-matching"
GRU = "network={encoder: 64, core: gru, hidden: 64}", "ppo={sequence: 32, learning_rate: 5e-3}"
MATCHES = 6


def trained(name: str, *overrides: str) -> tuple[AgentEntrant, float]:
    """The agent, and the processor time of its training."""
    with contextlib.closing(Trainer(load_config("memory", ["seed=1", *overrides]))) as trainer:
        start = time.process_time()
        trainer.train()
        return AgentEntrant(trainer.agent(), name), time.process_time() - start


def report(entrant: AgentEntrant, seconds: float, rules: str) -> None:
    learners, generated = (
        evaluate(entrant, against, rules, matches=matches, seed=1, exploitability=False)[0]
        for against, matches in ((HELD_OUT, MATCHES), ("generated", 3))
    )
    nets = ", ".join(f"{name} {score.net}" for name, score in learners.opponents.items())
    print(f"{rules}, {entrant.name}, {entrant.agent.steps:,} steps in {seconds:.0f} s: {nets}")
    print(f"  held out {learners.population_return}, generated {generated.population_return}", flush=True)


if __name__ == "__main__":
    for rules in sys.argv[1:] or ("lizard-spock", "well"):
        memory, seconds = trained("memory", f"rules={rules}")
        report(memory, seconds, rules)
        trained("warm-up", f"rules={rules}", *GRU, "steps=1")
        probe, probe_seconds = trained("probe", f"rules={rules}", *GRU, "steps=300_000")
        steps = int(probe.agent.steps * seconds / probe_seconds)
        report(*trained("gru", f"rules={rules}", *GRU, f"steps={steps}"), rules)
