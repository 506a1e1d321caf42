"""The rounds that every match played between two updates."""

from typing import NamedTuple

import numpy as np

from throwdown.compiled.records import Floats, Longs

UNKNOWN = -1


class Rollout(NamedTuple):
    """Arrays are (match, round, ...)."""

    opening_states: Floats
    """(part, match, ...): the network's state before the first round."""
    features: Floats
    masks: np.ndarray
    actions: Longs
    chances: Floats
    """Of the action, under the policy that chose it."""
    rewards: Floats
    their_moves: Longs
    """UNKNOWN where the environment does not tell, and then `payoffs` are zero."""
    payoffs: Floats
    """What each of my moves would have gained against the move that came."""
    starts: np.ndarray
    """Whether a round is its match's first. Like `values`, it runs on into the round after the last."""
    values: Floats
    cut_values: Floats
    """Where a match was cut short, the value of the round that would have come next; elsewhere zero."""
    advantages: Floats

    @classmethod
    def blank(cls, states: np.ndarray, length: int, n_features: int, moves: int) -> "Rollout":
        rounds, with_next = (states.shape[1], length), (states.shape[1], length + 1)
        return cls(
            opening_states=np.zeros(states.shape, states.dtype),
            features=np.zeros((*rounds, n_features), np.float32),
            masks=np.ones((*rounds, moves), bool),
            actions=np.zeros(rounds, np.int64),
            chances=np.zeros(rounds, np.float32),
            rewards=np.zeros(rounds, np.float32),
            their_moves=np.full(rounds, UNKNOWN, np.int64),
            payoffs=np.zeros((*rounds, moves), np.float32),
            starts=np.zeros(with_next, bool),
            values=np.zeros(with_next, np.float32),
            cut_values=np.zeros(rounds, np.float32),
            advantages=np.zeros(rounds, np.float32),
        )

    def part(self, matches: slice) -> "Rollout":
        by_match: list[np.ndarray] = [array[matches] for array in self[1:]]
        return Rollout(self.opening_states[:, matches], *by_match)

    def estimate_advantages(self, gamma: float, gae_lambda: float) -> None:
        """Generalised advantage estimation (Schulman et al., 2016), in points."""
        values, going_on = self.values / (1 - gamma), ~self.starts[:, 1:]
        following = np.where(going_on, values[:, 1:], self.cut_values / (1 - gamma))
        surprises = self.rewards + gamma * following - values[:, :-1]
        later = 0.0
        for step in reversed(range(surprises.shape[1])):
            later = self.advantages[:, step] = surprises[:, step] + gamma * gae_lambda * going_on[:, step] * later
