import numpy as np
import pytest

from tests.formats.export.contest import numpy_only_python
from throwdown.agents import Agent
from throwdown.agents.entrant import agent_entrant, champion_entrant
from throwdown.agents.shapes import NetworkShape, parse_observation
from throwdown.game.rules import parse_rules


@pytest.fixture(scope="session")
def python(tmp_path_factory):
    return numpy_only_python(tmp_path_factory.mktemp("numpy-only"))


@pytest.fixture(scope="session")
def champion():
    return champion_entrant(parse_rules("classic"), {})


@pytest.fixture(scope="session")
def untrained():
    """Makes agents of random weights, which are quick to run and use every input."""

    def make(rules="classic", observation="moves", core="gru", head="linear", max_loss=10):
        rules, network, rng = parse_rules(rules), NetworkShape(8, core, 8, head), np.random.default_rng(0)
        observation, weights = parse_observation(observation, rules), {}
        for name, shape in network.layers(observation.layout(rules)).items():
            weights[f"{name}.weight"] = rng.normal(0, shape[1] ** -0.5, shape).astype(np.float32)
            weights[f"{name}.bias"] = rng.normal(0, 0.3, shape[0]).astype(np.float32)
        return agent_entrant(Agent(rules, observation, network, weights), max_loss=max_loss)

    return make
