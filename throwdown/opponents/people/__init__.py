"""The `people` opponents. They are a model fitted to recorded people, not the people themselves."""

import functools
import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game.payoffs import CLASSIC
from throwdown.game.rules import Rules
from throwdown.opponents.people.model import PREDICTORS, PersonNetwork, person_step
from throwdown.predictors.names import GuessPlanner
from throwdown.support.errors import InputError, option

MODEL_FILE = Path(__file__).parent / "model.safetensors"
BANDS = tuple("12345678")
"""The fitted people in equal parts, from the hardest to predict to the easiest."""


class PeopleEntrant(CompiledEntrant):
    """A new person for every match, from one band."""

    format = "people"

    def __init__(self, band: str) -> None:
        if band not in BANDS:
            raise InputError(f'there is no "people:{band[:40]}"; they are people:{BANDS[0]} to people:{BANDS[-1]}')
        self.band, self.name = band, f"people:{band}"

    def check_rules(self, rules: Rules) -> None:
        if rules.game != CLASSIC:
            raise InputError(f'"{self.name}" plays only rock-paper-scissors; try {option("rules", "classic")}')

    def program(self, rules: Rules, seed: int) -> Program:
        self.check_rules(rules)
        return Program(person_step, _network(self.band))

    def fingerprint(self) -> str:
        return f"{self.name}:{hashlib.blake2b(MODEL_FILE.read_bytes(), digest_size=8).hexdigest()}"


def blank_network() -> Any:
    """One with its predictors planned, and no weights or persons."""
    network: Any = PersonNetwork.new()
    planner = GuessPlanner(network.plan)
    for name in PREDICTORS:
        planner.add_guess(name)
    return network


@functools.cache
def _network(band: str) -> PersonNetwork:
    network, weights = blank_network(), safetensors.numpy.load_file(MODEL_FILE)
    traits = np.array_split(weights.pop("traits"), len(BANDS))[BANDS.index(band)]
    network.n_persons, network.traits[: len(traits)] = len(traits), traits
    for name, array in weights.items():
        network[name.replace(".", "_")] = array
    return network
