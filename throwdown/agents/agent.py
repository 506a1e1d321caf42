"""A trained agent, and its file: safetensors weights, with everything else as JSON in the metadata."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from throwdown.agents.graph import GraphNetwork
from throwdown.agents.shapes import NetworkShape, Observation
from throwdown.compiled.records import Floats
from throwdown.game.rules import Rules, stored_rules
from throwdown.predictors.plan import BankPlan
from throwdown.predictors.spec import BankSpec, PredictorFamily, plan_bank
from throwdown.support.errors import InputError
from throwdown.support.files import read_bytes, write_whole

FORMAT_VERSION = 2
METADATA_KEY = "throwdown"
MAX_FILE_BYTES = 256_000_000
_MODEL, _INITIAL_STATE = "onnx/model", "onnx/initial_state"
_VERSION_2_WORDS = frozenset(("classic", "similar", "given", "rewarded"))

Weights = dict[str, Floats]
"""By name, laid out as in torch. The built-in network has a `.weight` and a `.bias` for each of its layers."""


@dataclass(frozen=True)
class Agent:
    rules: Rules
    """The rules that it trained under. It plays any that have the same moves."""
    observation: Observation
    network: NetworkShape | GraphNetwork
    weights: Weights
    steps: int = 0
    seed: int | None = None
    trained_against: tuple[str, ...] = ()
    config: dict[str, Any] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {name: np.asarray(array, order="C") for name, array in self.weights.items()}
        if isinstance(self.network, GraphNetwork):
            network = {"factory": self.network.factory, "options": self.network.options}
            arrays |= {_MODEL: np.frombuffer(self.network.model, np.uint8), _INITIAL_STATE: self.network.initial_state}
        else:
            network = asdict(self.network)
        description = {
            "version": 1 if self._fits_version_1() else FORMAT_VERSION,
            "rules": self.rules.to_json(),
            "observation": asdict(self.observation),
            "network": network,
            "steps": self.steps,
            "seed": self.seed,
            "trained_against": self.trained_against,
            "config": self.config,
        }
        return safetensors.numpy.save(arrays, {METADATA_KEY: json.dumps(description)})

    def _fits_version_1(self) -> bool:
        """Stored results know an agent by its digest, so what version 1 can hold is still written as version 1."""
        if isinstance(self.network, GraphNetwork) or self.rules.noise or not self.rules.game.has_classic_moves:
            return False
        return all(
            isinstance(family, PredictorFamily) and _VERSION_2_WORDS.isdisjoint(" ".join(family.predictors).split())
            for family in (self.observation.bank.families.values() if self.observation.bank else ())
        )

    def save(self, path: Path | str) -> None:
        write_whole(Path(path), self.to_bytes())

    def digest(self) -> str:
        return hashlib.blake2b(self.to_bytes(), digest_size=16).hexdigest()


def load_agent(path: Path | str) -> Agent:
    path = Path(path)
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        weights = safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, TypeError) as error:
        raise InputError(f"{path} is truncated, or is not an agent file") from error
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    if METADATA_KEY not in (header.get("__metadata__") or {}):
        raise InputError(f"{path} is a safetensors file, but not a Throwdown agent")
    try:
        description = json.loads(header["__metadata__"][METADATA_KEY])
        if (version := description["version"]) <= FORMAT_VERSION:
            return _checked_agent(description, weights)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is a damaged agent file: {cause}") from error
    raise InputError(f"{path} has agent format {version}, and this Throwdown reads up to {FORMAT_VERSION}; upgrade it")


def _checked_agent(description: dict[str, Any], weights: Weights) -> Agent:
    """Kernels check no bounds, so nothing in a file reaches them unchecked."""
    rules = stored_rules(description["rules"])
    bank = description["observation"]["bank"]
    observation = Observation(int(description["observation"]["last_moves"]), bank and BankSpec.from_json(bank))
    if observation.bank:
        plan_bank(observation.bank, BankPlan.new())
    layout = observation.layout(rules)
    network: NetworkShape | GraphNetwork
    if _MODEL in weights:
        model, state = weights.pop(_MODEL).tobytes(), weights.pop(_INITIAL_STATE)
        stored = description["network"]
        network = GraphNetwork(str(stored["factory"]), dict(stored["options"]), model, state)
    else:
        network = NetworkShape(**description["network"])
        if {name: array.shape for name, array in weights.items()} != network.weight_shapes(layout):
            raise InputError("its weights do not fit its network")
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise InputError("some of its weights are not finite")
    trained_against = tuple(map(str, description["trained_against"]))
    steps, seed, config = int(description["steps"]), description["seed"], description["config"]
    return Agent(rules, observation, network, weights, steps, seed, trained_against, config)
