"""Hundreds of matches, stepped and observed in compiled calls."""

from typing import Any

import numpy as np

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import Observation
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Longs
from throwdown.envs.tables import MAX_MATCHES, Table, Tables, play_table
from throwdown.game.referee import DYNAMITE, MatchState
from throwdown.support.errors import InputError, require_range
from throwdown.support.threads import Crew, split


class MatchBatch:
    """After a step, the results are in `observer.features` and `rewards`, which the next step overwrites."""

    def __init__(self, tables: Tables, observation: Observation, workers: int = 1) -> None:
        require_range("workers", workers, 1, MAX_MATCHES)
        self.tables, self.rules, self.observation = tables, tables.rules, observation
        self.observer = Observer(observation, tables.rules, tables.states)
        self.rewards = tables.records["reward"]
        self.calls = 0
        """Resets and steps so far. A trainer that plays at the tables itself can tell when someone else has."""
        self._crew = Crew(workers)
        self._parts = split(len(tables), workers)

    def __reduce__(self) -> tuple[Any, ...]:
        return MatchBatch, (self.tables, self.observation, self._crew.workers)

    def reset(self, seed: int | None = None) -> None:
        self.calls += 1
        self.tables.reset(seed)
        for index in range(len(self.tables)):
            self.observer.start_over(index)

    def step(self, actions: Any, restart: bool = True) -> dict[int, dict[str, Any]]:
        """Gives the info of each match that ended, by index. With `restart`, a new match has taken its place."""
        actions = self._checked(actions)
        self.calls += 1
        for index in self.tables.seats:
            self.tables.ask(index)
        ended = self._crew.map(lambda part: self._step_part(actions, *part), self._parts)
        for index in self.tables.seats:
            self.tables.tell(index)
        return {index: self._end_match(index, restart) for indices in ended for index in indices}

    def action_masks(self) -> np.ndarray:
        masks = np.ones((len(self.tables), self.rules.moves), bool)
        if self.rules.has_dynamite:
            masks[:, DYNAMITE] = self.tables.states["my_sticks"] > 0
        return masks

    def close(self) -> None:
        self.tables.close()
        self._crew.close()

    def _checked(self, actions: Any) -> Longs:
        count = len(self.tables)
        if len(self.tables.opponents) < count:
            raise InputError("the match is over, has not begun, or was left behind by copying; call reset()")
        actions = np.asarray(actions)
        if actions.shape != (count,) or actions.dtype.kind not in "iu":
            raise InputError(f"expected {count} whole numbers as actions, not {actions.dtype} of shape {actions.shape}")
        actions = np.ascontiguousarray(actions, np.int64)
        if actions.view(np.uint64).max() >= self.rules.moves:
            stranger = actions[(actions < 0) | (actions >= self.rules.moves)][0]
            raise InputError(f"an action must be a whole number from 0 to {self.rules.moves - 1}, not {stranger}")
        return actions

    def _step_part(self, actions: Longs, start: int, stop: int) -> list[int]:
        tables, ended = self.tables, np.empty(stop - start, np.int64)
        count = _play(tables.records, tables.states, actions, tables.match_bonus, start, stop, ended)
        self.observer.look(start, stop)
        return ended[:count].tolist()

    def _end_match(self, index: int, restart: bool) -> dict[str, Any]:
        info = self.tables.end_match(index).info() | {"terminal_observation": self.observer.features[index].copy()}
        if restart:
            self.tables.start_match(index)
            self.observer.start_over(index)
        return info


@kernel
def _play(
    tables: list[Table],
    states: list[MatchState],
    actions: Longs,
    match_bonus: float,
    start: int,
    stop: int,
    ended: Longs,
) -> int:
    """Play a round at each of these tables. Lists the matches that ended, and gives their number."""
    count = 0
    for index in range(start, stop):
        if play_table(tables[index], states[index], actions[index], match_bonus):
            ended[count] = index
            count += 1
    return count
