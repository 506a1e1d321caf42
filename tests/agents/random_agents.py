"""Agents with random weights, which use every path of the forward pass without any training."""

import numpy as np

from throwdown.agents import Agent
from throwdown.agents.shapes import NetworkShape, parse_observation
from throwdown.game.rules import parse_rules


def random_agent(rules="classic", observation="predictors", shape=None, seed=0, spread=0.3):
    rules = parse_rules(rules)
    observation = parse_observation(observation, rules)
    shape = shape or NetworkShape(10, "gru", 7, "response" if observation.bank else "linear")
    rng, weights = np.random.default_rng(seed), {}
    for name, (outputs, inputs) in shape.layers(observation.layout(rules)).items():
        weights[f"{name}.weight"] = rng.normal(0, spread, (outputs, inputs)).astype(np.float32)
        weights[f"{name}.bias"] = rng.normal(0, spread, outputs).astype(np.float32)
    return Agent(rules, observation, shape, weights)


def save_untrained_agent(path):
    random_agent(observation="moves").save(path)
    return path
