"""The rounds that every match played between two updates."""

from typing import NamedTuple

import numpy as np

from throwdown.compiled.records import Floats, Longs

UNKNOWN = -1


class Rollout(NamedTuple):
    """Arrays are (match, round, ...)."""

    initial_states: Floats
    """(part, match, ...): the network's state before the first round."""
    features: Floats
    masks: np.ndarray
    actions: Longs
    probs: Floats
    """The probability of the action, under the policy that chose it."""
    rewards: Floats
    opponent_moves: Longs
    """UNKNOWN where the environment does not tell, and then `payoffs` are zero."""
    opponents: Longs
    """Each one's number in an `OpponentIndex`, or UNKNOWN likewise."""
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
            initial_states=np.zeros(states.shape, states.dtype),
            features=np.zeros((*rounds, n_features), np.float32),
            masks=np.ones((*rounds, moves), bool),
            actions=np.zeros(rounds, np.int64),
            probs=np.zeros(rounds, np.float32),
            rewards=np.zeros(rounds, np.float32),
            opponent_moves=np.full(rounds, UNKNOWN, np.int64),
            opponents=np.full(rounds, UNKNOWN, np.int64),
            payoffs=np.zeros((*rounds, moves), np.float32),
            starts=np.zeros(with_next, bool),
            values=np.zeros(with_next, np.float32),
            cut_values=np.zeros(rounds, np.float32),
            advantages=np.zeros(rounds, np.float32),
        )

    def part(self, matches: slice) -> "Rollout":
        by_match: list[np.ndarray] = [array[matches] for array in self[1:]]
        return Rollout(self.initial_states[:, matches], *by_match)

    def estimate_advantages(self, gamma: float, gae_lambda: float) -> None:
        """Generalised advantage estimation (Schulman et al., 2016), in points."""
        values, nonterminal = self.values / (1 - gamma), ~self.starts[:, 1:]
        next_values = np.where(nonterminal, values[:, 1:], self.cut_values / (1 - gamma))
        deltas = self.rewards + gamma * next_values - values[:, :-1]
        advantage = 0.0
        for step in reversed(range(deltas.shape[1])):
            advantage = deltas[:, step] + gamma * gae_lambda * nonterminal[:, step] * advantage
            self.advantages[:, step] = advantage
