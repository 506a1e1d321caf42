"""Agents against the Axelrod library's short-run-time strategies, under that library's own referee.

    python benchmarks/dilemma.py champion runs/three/seed-1 --noise 0.05

Tit for tat and an untrained network go first, as baselines.
The strategies are a test set: choose no design, setting or seed by this score.
"""

import argparse
from typing import ClassVar

import axelrod
import numpy as np

from throwdown import Rules, parse_rules
from throwdown.agents import Agent, load_agent
from throwdown.agents.entrant import AgentEntrant, agent_entrant
from throwdown.training.config.loading import load_config
from throwdown.training.run.trainer import Trainer

ROUNDS = 200
ACTIONS = axelrod.Action.C, axelrod.Action.D


class Seated(axelrod.Player):
    """A guarded agent as one of the library's players. Its export plays the same, but slowly."""

    classifier: ClassVar = {"stochastic": True, "memory_depth": float("inf")}

    def __init__(self, entrant: AgentEntrant, rules: Rules) -> None:
        super().__init__()
        self.entrant, self.rules = entrant, rules

    def clone(self) -> "Seated":
        return Seated(self.entrant, self.rules)

    def strategy(self, opponent: axelrod.Player) -> axelrod.Action:
        if self.history:
            self.seat.tell(ACTIONS.index(self.history[-1]), ACTIONS.index(opponent.history[-1]))
        else:
            self.seat = self.entrant.seat(self.rules, int(self._seed))
        return ACTIONS[self.seat.choose()]


def untrained() -> Agent:
    return Trainer(load_config("dilemma", ["seed=1", "league.breeding.generations=0"])).agent()


def scores(player: axelrod.Player, noise: float, repetitions: int) -> np.ndarray:
    """Its score a round, by repetition and opponent. Every player gets the same seeds."""
    table = np.zeros((repetitions, len(axelrod.short_run_time_strategies)))
    for seed, (repetition, index) in enumerate(np.ndindex(table.shape)):
        players = player.clone(), axelrod.short_run_time_strategies[index]()
        match = axelrod.Match(players, turns=ROUNDS, noise=noise, seed=seed)
        match.play()
        table[repetition, index] = match.final_score_per_turn()[0]
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agents", nargs="*", default=["champion"])
    parser.add_argument("--noise", type=float, default=0, help="The chance of a flip, which is half of our `noise`.")
    parser.add_argument("--repetitions", type=int, default=5)
    given = parser.parse_args()
    rules = parse_rules(f"dilemma:noise={2 * given.noise}")
    agents = {"untrained": untrained()} | {name: load_agent(name, rules) for name in given.agents}
    players = {"tit for tat": axelrod.TitForTat()} | {
        name: Seated(agent_entrant(each), rules) for name, each in agents.items()
    }
    for name, player in players.items():
        table = scores(player, given.noise, given.repetitions)
        error = np.sqrt(table.var(0, ddof=1).mean() / table.size)
        print(f"{name:32}{table.mean():.3f} ± {1.96 * error:.3f}", flush=True)
