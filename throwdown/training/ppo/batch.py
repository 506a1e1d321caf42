"""The rounds that a loss is given. docs/bring-a-loss.md has the same list."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from throwdown.training.ppo.collector import OpponentIndex
from throwdown.training.ppo.rollout import UNKNOWN, Rollout


@dataclass(frozen=True)
class LossBatch:
    """Some sequences of a rollout, as tensors of (rounds, matches, ...) on the network's device."""

    features: Tensor
    """The observations: (rounds, matches, features)."""
    masks: Tensor
    """Whether each move was legal: (rounds, matches, moves)."""
    starts: Tensor
    """Whether the round was its match's first."""
    actions: Tensor
    """The moves that the learner chose."""
    old_probs: Tensor
    """The probability of each action, under the policy that chose it."""
    old_log_probs: Tensor
    """The logarithms of `old_probs`."""
    old_values: Tensor
    """That policy's values."""
    rewards: Tensor
    """With `ppo.all_action`, what the policy's mix expected against the opponent's move."""
    advantages: Tensor
    """In the table's scale, as rewards and payoffs are.

    With `ppo.all_action` they hold only what an action did to later rounds.
    """
    returns: Tensor
    """The value's target: the discounted reward to come, times one less the discount."""
    payoffs: Tensor
    """What each move would have gained against the opponent's: (rounds, matches, moves)."""
    opponent_moves: Tensor
    """-1 where there was none, and then `payoffs` are zero."""
    opponent_rewards: Tensor
    opponent_advantages: Tensor
    """Under values that go by the last round's moves alone. Like its rewards, they are 0 in an env that is not ours."""
    shaping: Tensor
    """What `ppo.alignment` weighs, and adds to the advantages."""
    opponents: Tensor
    """An index into `opponent_names`; -1 in an environment that is not ours."""
    families: Tensor
    """An index into `family_names`, or -1 likewise."""
    opponent_names: tuple[str, ...]
    """All the league's opponents."""
    family_names: tuple[str, ...]
    """The families of the `return/` curves."""
    step: int
    """The steps played so far in the run."""

    @classmethod
    def of(cls, group: Rollout, opponents: OpponentIndex, gamma: float, step: int, device: torch.device) -> "LossBatch":
        def by_round(array: np.ndarray) -> Tensor:
            # Always a copy, so that a loss may change it.
            return torch.as_tensor(array, device=device).transpose(0, 1).clone(memory_format=torch.contiguous_format)

        families = opponents.families()
        numbers = {name: number for number, name in enumerate(dict.fromkeys(families))}
        family_of = np.array([*map(numbers.get, families), UNKNOWN])
        probs, values, advantages = by_round(group.probs), by_round(group.values[:, :-1]), by_round(group.advantages)
        return cls(
            features=by_round(group.features),
            masks=by_round(group.masks),
            starts=by_round(group.starts[:, :-1]),
            actions=by_round(group.actions),
            old_probs=probs,
            old_log_probs=probs.log(),
            old_values=values,
            rewards=by_round(group.rewards),
            advantages=advantages,
            returns=values + (1 - gamma) * advantages,
            payoffs=by_round(group.payoffs),
            opponent_moves=by_round(group.opponent_moves),
            opponent_rewards=by_round(group.opponent_rewards),
            opponent_advantages=by_round(group.opponent_advantages),
            shaping=by_round(group.shaping),
            opponents=by_round(group.opponents),
            families=by_round(family_of[group.opponents]),
            opponent_names=tuple(opponents.numbers),
            family_names=tuple(numbers),
            step=step,
        )
