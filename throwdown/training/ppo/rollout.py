"""The rounds that every match played between two updates."""

from typing import NamedTuple

import numpy as np

from throwdown.compiled.records import Floats, Longs

UNKNOWN = -1
LEAST_SPREAD = 0.125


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
    second_seat: np.ndarray
    last_moves: Longs
    """A number for the last round's pair of moves, before this round and after it."""
    opponent_rewards: Floats
    opponent_advantages: Floats
    shaping: Floats
    """What advantage alignment adds to each advantage, before its weight."""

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
            second_seat=np.zeros(rounds, bool),
            last_moves=np.zeros((*rounds, 2), np.int64),
            opponent_rewards=np.zeros(rounds, np.float32),
            opponent_advantages=np.zeros(rounds, np.float32),
            shaping=np.zeros(rounds, np.float32),
        )

    def part(self, matches: slice) -> "Rollout":
        by_match: list[np.ndarray] = [array[matches] for array in self[1:]]
        return Rollout(self.initial_states[:, matches], *by_match)

    def estimate_advantages(self, gamma: float, gae_lambda: float) -> None:
        """Generalised advantage estimation (Schulman et al., 2016), in the table's scale."""
        values, nonterminal = self.values / (1 - gamma), ~self.starts[:, 1:]
        next_values = np.where(nonterminal, values[:, 1:], self.cut_values / (1 - gamma))
        self._accumulate(self.rewards + gamma * next_values - values[:, :-1], gamma * gae_lambda, self.advantages)

    def estimate_opponents_advantages(self, gamma: float, gae_lambda: float) -> None:
        """No opponent shows its values, so they are solved for from this rollout: one for each last pair of moves."""
        seen, numbers = np.unique(2 * self.last_moves + self.second_seat[..., None], return_inverse=True)
        before, after = np.moveaxis(numbers.reshape(self.last_moves.shape), -1, 0)
        count, rewards = len(seen), self.opponent_rewards - self.opponent_rewards.mean()
        steps = np.bincount((before * count + after).ravel(), minlength=count * count).reshape(count, count)
        # The extra visit draws the value of a rare pair toward the mean.
        values = np.linalg.solve(
            np.diag(steps.sum(1) + 1) - gamma * steps, np.bincount(before.ravel(), rewards.ravel(), count)
        )
        self._accumulate(rewards + gamma * values[after] - values[before], gamma * gae_lambda, self.opponent_advantages)

    def align_advantages(self, gamma: float) -> None:
        """Advantage alignment (Duque et al., 2025): my discounted past advantages, times the opponent's now.

        So a move that helps the opponent is reinforced after things have gone well for me, and one that hurts it
        after they have gone badly.
        """
        mine, theirs = (each - each.mean(0) for each in (self.advantages, self.opponent_advantages))
        past, spread = np.zeros(len(mine)), mine.std() + LEAST_SPREAD
        for step in range(mine.shape[1]):
            past *= ~self.starts[:, step]
            self.shaping[:, step] = past * theirs[:, step] / spread
            past = gamma * (past + mine[:, step])

    def _accumulate(self, deltas: np.ndarray, decay: float, advantages: Floats) -> None:
        advantage = 0.0
        for step in reversed(range(deltas.shape[1])):
            advantage = deltas[:, step] + decay * ~self.starts[:, step + 1] * advantage
            advantages[:, step] = advantage
