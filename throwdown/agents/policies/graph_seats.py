"""A graph at play, with the masks and the guard of any agent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import Observation
from throwdown.agents.strategy import FIRST_ROW, Strategy
from throwdown.compiled.records import Doubles, Longs
from throwdown.engine.program import opening_states, settle_first
from throwdown.game.rules import Rules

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
        self._states = opening_states(rules, [seed])
        self._seats = GraphSeats(step, observation, rules, max_loss, self._states)

    @property
    def mix(self) -> Doubles:
        return self._seats.strategy.mixes[0]

    @property
    def forecast(self) -> Doubles:
        return self._seats.strategy.forecasts[0]

    def choose(self) -> int:
        return int(self._seats.choose(FIRST_ROW)[0])

    def tell(self, mine: int, theirs: int) -> None:
        settle_first(self._states, int(mine), int(theirs))
