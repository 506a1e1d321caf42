"""Hundreds of matches, stepped and observed in compiled calls."""

from typing import Any

import numpy as np

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import Observation
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Longs
from throwdown.envs.batched_matches import MAX_MATCHES, BatchedMatches, MatchSlot, play_slot
from throwdown.game.referee import DYNAMITE, MatchState
from throwdown.support.errors import InputError, require_range
from throwdown.support.threads import ThreadPool, split


class MatchBatch:
    """After a step, the results are in `observer.features` and `rewards`, which the next step overwrites."""

    def __init__(self, matches: BatchedMatches, observation: Observation, workers: int = 1) -> None:
        require_range("workers", workers, 1, MAX_MATCHES)
        self.matches, self.rules, self.observation = matches, matches.rules, observation
        self.observer = Observer(observation, matches.rules, matches.states)
        self.rewards = matches.slots["reward"]
        self.calls = 0
        """Resets and steps so far. A trainer that plays the matches itself can tell when someone else has."""
        self._threads = ThreadPool(workers)
        self._parts = split(len(matches), workers)

    def __reduce__(self) -> tuple[Any, ...]:
        return MatchBatch, (self.matches, self.observation, self._threads.workers)

    def reset(self, seed: int | None = None) -> None:
        self.calls += 1
        self.matches.reset(seed)
        for index in range(len(self.matches)):
            self.observer.start_over(index)

    def step(self, actions: Any, restart: bool = True) -> dict[int, dict[str, Any]]:
        """Gives the info of each match that ended, by index. With `restart`, a new match has taken its place."""
        actions = self._checked(actions)
        self.calls += 1
        for index in self.matches.seats:
            self.matches.ask(index)
        ended = self._threads.map(lambda part: self._step_part(actions, *part), self._parts)
        for index in self.matches.seats:
            self.matches.tell(index)
        return {index: self._end_match(index, restart) for indices in ended for index in indices}

    def action_masks(self) -> np.ndarray:
        masks = np.ones((len(self.matches), self.rules.moves), bool)
        if self.rules.has_dynamite:
            masks[:, DYNAMITE] = self.matches.states["my_sticks"] > 0
        return masks

    def close(self) -> None:
        self.calls += 1
        self.matches.close()
        self._threads.close()

    def _checked(self, actions: Any) -> Longs:
        count = len(self.matches)
        self.matches.require_in_play()
        actions = np.asarray(actions)
        if actions.shape != (count,) or actions.dtype.kind not in "iu":
            raise InputError(f"expected {count} whole numbers as actions, not {actions.dtype} of shape {actions.shape}")
        actions = np.ascontiguousarray(actions, np.int64)
        if actions.view(np.uint64).max() >= self.rules.moves:
            stranger = actions[(actions < 0) | (actions >= self.rules.moves)][0]
            raise InputError(f"an action must be a whole number from 0 to {self.rules.moves - 1}, not {stranger}")
        return actions

    def _step_part(self, actions: Longs, start: int, stop: int) -> list[int]:
        matches, ended = self.matches, np.empty(stop - start, np.int64)
        count = _play(matches.slots, matches.states, actions, matches.match_bonus, start, stop, ended)
        self.observer.look(start, stop)
        return ended[:count].tolist()

    def _end_match(self, index: int, restart: bool) -> dict[str, Any]:
        info = self.matches.end_match(index).info() | {"terminal_observation": self.observer.features[index].copy()}
        if restart:
            self.matches.start_match(index)
            self.observer.start_over(index)
        return info


@kernel
def _play(
    matches: list[MatchSlot],
    states: list[MatchState],
    actions: Longs,
    match_bonus: float,
    start: int,
    stop: int,
    ended: Longs,
) -> int:
    """Play a round in each of these slots. Lists the matches that ended, and gives their number."""
    count = 0
    for index in range(start, stop):
        if play_slot(matches[index], states[index], actions[index], match_bonus):
            ended[count] = index
            count += 1
    return count
