"""A network of the user's own, as an agent file holds it: one round as an ONNX graph, played by onnxruntime."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import Observation
from throwdown.agents.strategy import FIRST_ROW, Strategy
from throwdown.compiled.records import Doubles, Longs
from throwdown.engine.program import opening_states, settle_first
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.support.extras import import_extra

INPUTS, OUTPUTS = ("features", "state"), ("policy", "forecast", "next_state")
_SUBJECT = "an agent's ONNX graph"

# onnxruntime reads this as it starts, and would otherwise upload reports. All of our code that starts it imports this.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def import_onnxruntime() -> ModuleType:
    onnxruntime = import_extra("onnxruntime", "onnx", _SUBJECT)
    # For a program that imported it before Throwdown.
    onnxruntime.disable_telemetry_events()
    return onnxruntime


@dataclass(frozen=True)
class GraphNetwork:
    factory: str
    """The class that it was made from. Playing never imports it."""
    options: dict[str, Any]
    model: bytes = field(default=b"", repr=False)
    """A whole ONNX model, weights included, from `INPUTS` to `OUTPUTS`, for one match or for any number."""
    initial_state: np.ndarray = field(default_factory=lambda: np.zeros(0), repr=False, compare=False)

    def __post_init__(self) -> None:
        # A tensor names its file under this key, so few graphs need be parsed.
        if b"location" in self.model and _has_external_data(_parsed(self.model)):
            raise InputError("its ONNX graph reads other files as external data; a graph must hold all its weights")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "session"}

    def run(self, features: np.ndarray, state: np.ndarray) -> list[np.ndarray]:
        """The logits of the policy and of the forecast, and the next state, with a row for each match."""
        session, inputs, is_batched = self.session
        if len(features) > 1 and not is_batched:
            rows = map(self.run, features[:, None], state[:, None])
            return [np.concatenate(parts) for parts in zip(*rows, strict=True)]
        given = dict(zip(INPUTS, (features, state), strict=True))
        return session.run(OUTPUTS, {name: given[name] for name in inputs})

    @functools.cached_property
    def session(self) -> tuple[Any, list[str], bool]:
        """Looking it up compares whole models, which is too slow for every round."""
        return _open_session(self.model)


class GraphStepper:
    """Runs a graph a round at a time, and keeps its state in each of `count` matches."""

    def __init__(self, network: GraphNetwork, moves: int, count: int = 1) -> None:
        self._network, self._moves = network, moves
        self._states = np.repeat(network.initial_state, count, axis=0)

    def __call__(self, features: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The logits of the policy and of the forecast in the matches `rows`. `starts` marks first rounds."""
        try:
            state = self._states[rows]
            state[starts] = self._network.initial_state
            policy, forecast, next_state = self._network.run(features, state)
        except InputError:
            raise
        except Exception as error:  # onnxruntime's errors share no other base.
            raise InputError(f"its ONNX graph does not run: {str(error).strip()[:200]}") from error
        if (
            not np.shape(policy) == np.shape(forecast) == (len(rows), self._moves)
            or np.shape(next_state) != state.shape
        ):
            raise InputError("its ONNX graph does not fit its game")
        self._states[rows] = next_state
        return policy, forecast


@functools.lru_cache(maxsize=32)
def _open_session(model: bytes) -> tuple[Any, list[str], bool]:
    """A session, the inputs that its graph reads, and whether it takes any number of matches."""
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    # One thread, so that the result is the same with any number of workers. Errors are raised, not printed.
    options.intra_op_num_threads, options.inter_op_num_threads, options.log_severity_level = 1, 1, 4
    # Its other format would get past the check for external data.
    options.add_session_config_entry("session.load_model_format", "ONNX")
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    inputs = session.get_inputs()
    is_batched = bool(inputs) and all(each.shape[:1] != [1] for each in inputs)
    return session, [each.name for each in inputs], is_batched


def _parsed(model: bytes) -> Any:
    onnx = import_extra("onnx", "onnx", _SUBJECT)
    try:
        return onnx.load_from_string(model)
    except Exception as error:  # Each of protobuf's back ends has its own.
        raise InputError(f"its ONNX graph does not run: {error}") from error


def _has_external_data(message: Any) -> bool:
    """Subgraphs, functions, attributes and sparse tensors hold tensors too, so this looks in every field."""
    for described, value in message.ListFields():
        if described.name == "external_data":
            return True
        if described.message_type and any(map(_has_external_data, [value] if hasattr(value, "ListFields") else value)):
            return True
    return False


StepGraph = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""A `GraphStepper`, here or in another process."""


class GraphSeats:
    """Plays in any of an array of matches, which someone else keeps up to date."""

    def __init__(
        self, step: StepGraph, observation: Observation, rules: Rules, max_loss: float | None, states: Any
    ) -> None:
        self._step, self._observer = step, Observer(observation, rules, states)
        self.strategy = Strategy(rules, max_loss, states)

    def choose(self, rows: Longs) -> Longs:
        features, starts = self._observer.next_features(rows)
        policy, forecast = self._step(features, rows, starts)
        return self.strategy.choose(rows, policy, forecast, logits=True)


class GraphSeat:
    """Plays one match."""

    def __init__(
        self, step: StepGraph, observation: Observation, rules: Rules, max_loss: float | None, seed: int
    ) -> None:
        self._states, self._rules = opening_states(rules, [seed]), rules
        self._seats = GraphSeats(step, observation, rules, max_loss, self._states)

    @property
    def mix(self) -> Doubles:
        return self._seats.strategy.mixes[0, : self._rules.moves]

    @property
    def forecast(self) -> Doubles:
        return self._seats.strategy.forecasts[0, : self._rules.mirrored.moves]

    def choose(self) -> int:
        return int(self._seats.choose(FIRST_ROW)[0])

    def tell(self, mine: int, theirs: int) -> None:
        settle_first(self._states, int(mine), int(theirs))
