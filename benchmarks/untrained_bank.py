"""What the champion's bank returns on RoShamBo with no training: python benchmarks/untrained_bank.py [AGENT].

Every weight is zero, but for the biases of five gates: those of the mixers of all the guesses, and of the meta panels.
"""

import sys
from dataclasses import replace

import numpy as np

from throwdown.agents import Agent, load_agent
from throwdown.agents.entrant import agent_entrant
from throwdown.agents.forward import GATES
from throwdown.agents.names import SHIPPED
from throwdown.predictors.plan import MIXER, BankPlan
from throwdown.predictors.spec import plan_bank
from throwdown.tournament import evaluate


def untrained(agent: Agent) -> Agent:
    bank, plan = agent.observation.bank, BankPlan.new()
    plan_bank(bank, plan)
    panels = plan.panels[: plan.n_panels]
    mixers = np.flatnonzero((panels["pooling"] == MIXER) & (panels["first"] == 0))
    widest = mixers[np.argsort(panels["count"][mixers], kind="stable")[-2:]]
    weights = {name: np.zeros_like(array) for name, array in agent.weights.items()}
    weights["head.bias"][GATES + widest] = weights["head.bias"][-len(bank.meta_decays) :] = 1
    return replace(agent, weights=weights)


if __name__ == "__main__":
    trained = load_agent(sys.argv[1] if len(sys.argv) > 1 else SHIPPED / "classic.safetensors")
    (score,) = evaluate(agent_entrant(untrained(trained)), "roshambo", matches=10, seed=1, exploitability=False)
    print(f"Population return {score.population_return:.1f}")
