"""Hundreds of matches, stepped and observed in compiled calls."""

from typing import Any

import numpy as np

from throwdown.agents.observer import Observer
from throwdown.agents.shapes import Observation
from throwdown.compiled.jit import kernel
from throwdown.compiled.prefetch import AHEAD, prefetch
from throwdown.compiled.records import Floats, Longs
from throwdown.envs.batched_matches import MAX_MATCHES, BatchedMatches, MatchSlot, play_slot, thrown_move
from throwdown.envs.reward import move_payoff
from throwdown.game.referee import DYNAMITE, MatchState
from throwdown.support.errors import InputError, require_range
from throwdown.support.threads import ThreadPool, split

SLOT_LINES, STATE_LINES = 5, 9
"""The cache lines that a round reads: the counters, and in the state the first rows of the payoff table."""


class MatchBatch:
    """Steps many matches together.

    The results are in `observer.features`, `rewards`, `their_moves` and `payoffs`, which the next step overwrites.
    """

    def __init__(self, matches: BatchedMatches, observation: Observation, workers: int = 1) -> None:
        require_range("workers", workers, 1, MAX_MATCHES)
        self.matches, self.rules, self.observation = matches, matches.rules, observation
        self.observer = Observer(observation, matches.rules, matches.states)
        self.rewards = matches.slots["reward"]
        self.their_moves = np.zeros(len(matches), np.int64)
        self.payoffs = np.zeros((len(matches), self.rules.moves), np.float32)
        self.calls = 0
        """Resets and steps so far. A trainer that plays the matches itself can tell when someone else has."""
        self._ready = False
        """Whether the last reset or step ran to its end. If not, a match may be over and still hold its slot."""
        self._threads = ThreadPool(workers)
        self._parts = split(len(matches), workers)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has no matches in play, and counts as a call, so that a trainer copied with it starts afresh."""
        return MatchBatch, (self.matches, self.observation, self._threads.workers), {"calls": self.calls + 1}

    def reset(self, seed: int | None = None) -> None:
        self.calls, self._ready = self.calls + 1, False
        self.matches.reset(None if seed is None else int(seed))
        for index in range(len(self.matches)):
            self.observer.start_over(index)
        self._ready = True

    def step(self, actions: Any, restart: bool = True) -> dict[int, dict[str, Any]]:
        """Gives the info of each match that ended, by index. With `restart`, a new match has taken its place."""
        self.matches.require_in_play()
        if not self._ready:
            raise InputError("the last step was cut short; call reset()")
        actions = self._checked(actions)
        self.calls, self._ready = self.calls + 1, False
        for index in self.matches.seats:
            self.matches.ask(index)
        ended = self._threads.map(lambda part: self._step_part(actions, *part), self._parts)
        for index in self.matches.seats:
            self.matches.tell(index)
        endings = self._end_matches([index for indices in ended for index in indices], restart)
        self._ready = True
        return endings

    def opponent_names(self) -> list[str]:
        self.matches.require_in_play()
        opponents = self.matches.opponents
        return [opponents[index].entrant.name for index in range(len(opponents))]

    def action_masks(self) -> np.ndarray:
        masks = np.ones((len(self.matches), self.rules.moves), bool)
        if self.rules.has_dynamite:
            masks[:, DYNAMITE] = self.matches.states["my_sticks"] > 0
        return masks

    def close(self) -> None:
        self.calls += 1
        # After Ctrl-C, a thread may still be playing opponents that are about to be freed.
        self._threads.close()
        self.matches.close()

    def _checked(self, actions: Any) -> Longs:
        count = len(self.matches)
        try:
            actions = np.asarray(actions)
        except ValueError as error:
            raise InputError(f"expected {count} whole numbers as actions, not rows of uneven length") from error
        if actions.shape != (count,) or actions.dtype.kind not in "iu":
            raise InputError(f"expected {count} whole numbers as actions, not {actions.dtype} of shape {actions.shape}")
        actions = np.ascontiguousarray(actions, np.int64)
        if (index := _first_out_of_range(actions, self.rules.moves)) >= 0:
            raise InputError(f"an action must be a whole number from 0 to {self.rules.moves - 1}, not {actions[index]}")
        return actions

    def _step_part(self, actions: Longs, start: int, stop: int) -> list[int]:
        matches, ended = self.matches, np.empty(stop - start, np.int64)
        results = self.their_moves, self.payoffs, ended
        count = _play(matches.slots, matches.states, actions, matches.match_bonus, start, stop, *results)
        self.observer.look(start, stop)
        return ended[:count].tolist()

    def _end_matches(self, indices: list[int], restart: bool) -> dict[int, dict[str, Any]]:
        if not indices:
            return {}
        endings, masks = {}, self.action_masks()[indices].view(np.int8)
        for index, features, mask in zip(indices, self.observer.features[indices], masks, strict=True):
            endings[index] = info = self.matches.end_match(index).info()
            info["terminal_observation"], info["terminal_mask"] = features, mask
            if restart:
                self.matches.start_match(index)
                self.observer.start_over(index)
        return endings


@kernel
def _first_out_of_range(actions: Longs, moves: int) -> int:
    for index in range(len(actions)):
        if not 0 <= actions[index] < moves:
            return index
    return -1


@kernel
def _play(
    slots: list[MatchSlot],
    states: list[MatchState],
    actions: Longs,
    match_bonus: float,
    start: int,
    stop: int,
    their_moves: Longs,
    payoffs: Floats,
    ended: Longs,
) -> int:
    """Play a round in each of these slots. Lists the matches that ended, and gives their number."""
    # Every state holds the same payoff table, and one copy stays in the processor's cache.
    count, any_state = 0, states[start]
    for index in range(start, stop):
        later = min(index + AHEAD, stop - 1)
        prefetch(slots[later], SLOT_LINES)
        prefetch(states[later], STATE_LINES)
        slot, state = slots[index], states[index]
        pot, sticks = state.pot, state.my_sticks
        if play_slot(slot, state, actions[index], match_bonus):
            ended[count] = index
            count += 1
        their_moves[index] = theirs = thrown_move(slot, state)
        for move in range(state.moves):
            payoffs[index, move] = move_payoff(any_state, move, theirs, pot, sticks)
    return count
