"""A network of the user's own, as an agent file holds it: one round as an ONNX graph, played by onnxruntime."""

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import Observation
from throwdown.agents.strategy import Strategy
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.support.extras import import_extra

INPUTS, OUTPUTS = ("features", "state"), ("policy", "forecast", "next_state")


@dataclass(frozen=True)
class GraphNetwork:
    factory: str
    """The class that it was made from. Playing never imports it."""
    options: dict[str, Any]
    model: bytes = field(default=b"", repr=False)
    """A whole ONNX model, weights included, from `INPUTS` to `OUTPUTS`, for one match."""
    initial_state: np.ndarray = field(default_factory=lambda: np.zeros(0), repr=False, compare=False)

    def run(self, features: np.ndarray, state: np.ndarray) -> list[np.ndarray]:
        """The logits of the policy and of the forecast, and the next state."""
        session, inputs = _session(self.model)
        given = dict(zip(INPUTS, (features, state), strict=True))
        return session.run(OUTPUTS, {name: given[name] for name in inputs})

    def check(self, features: int, moves: int) -> None:
        """Play a round, so that a damaged graph is refused before any match."""
        import_extra("onnxruntime", "onnx", "an agent with a network of its own")
        try:
            policy, forecast, state = self.run(np.zeros((1, features), np.float32), self.initial_state)
        except Exception as error:  # onnxruntime's errors share no other base.
            raise InputError(f"its ONNX graph does not run: {str(error).strip()[:200]}") from error
        if (policy.shape, forecast.shape, state.shape) != ((1, moves), (1, moves), self.initial_state.shape):
            raise InputError("its ONNX graph does not fit its game")


class GraphSeat:
    """Plays a graph in one match, with the masks and the guard of any agent."""

    def __init__(
        self, network: GraphNetwork, observation: Observation, rules: Rules, max_loss: float | None, seed: int
    ) -> None:
        self._network, self._state = network, network.initial_state
        self.strategy = Strategy(rules, max_loss, seed)
        self._observer = Observer(observation, rules, self.strategy.states)

    @property
    def mix(self) -> np.ndarray:
        return self.strategy.mix

    @property
    def forecast(self) -> np.ndarray:
        return self.strategy.forecast

    def choose(self) -> int:
        self._observer.look(0, 1)
        policy, forecast, self._state = self._network.run(self._observer.features, self._state)
        return self.strategy.choose_from_logits(policy[0], forecast[0])

    def tell(self, mine: int, theirs: int) -> None:
        self.strategy.tell(mine, theirs)


@functools.lru_cache(maxsize=32)
def _session(model: bytes) -> tuple[Any, list[str]]:
    """A session, and the inputs that its graph reads."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # One thread, so that the result is the same with any number of workers. Errors are raised, not printed.
    options.intra_op_num_threads, options.inter_op_num_threads, options.log_severity_level = 1, 1, 4
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return session, [each.name for each in session.get_inputs()]
