"""An untrained agent, for tests that need one to show its forecasts."""

import numpy as np

from throwdown.agents.agent import Agent
from throwdown.agents.shapes import NetworkShape, Observation
from throwdown.game.rules import parse_rules


def save_untrained_agent(path, rules="classic"):
    rules, observation, network = parse_rules(rules), Observation(2, None), NetworkShape(0, "gru", 8, "linear")
    rng, weights = np.random.default_rng(0), {}
    for name, shape in network.layers(observation.layout(rules.moves)).items():
        weights[f"{name}.weight"] = rng.normal(0, 0.3, shape).astype(np.float32)
        weights[f"{name}.bias"] = np.zeros(shape[0], np.float32)
    Agent(rules, observation, network, weights).save(path)
    return path
