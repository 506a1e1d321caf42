"""Associative memories: for each context, a fading count of the moves that followed it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from throwdown.training.networks.memory.fading import linear_attention
from throwdown.training.networks.memory.parts import GAIN, Positive, a_round_ago

STARTING_LOGIT = 6.0


class Head(NamedTuple):
    """Where a head starts. Training moves both its key and its rate."""

    context: tuple[int, ...]
    """Earlier moves, counted back in time: 0 is my last, 1 their last, 2 my last but one..."""
    rate: float


class Tables(nn.Module):
    """Heads whose keys have the same number of factors. Each factor is a softmax over the moves."""

    def __init__(self, features: int, moves: int, heads: list[Head]) -> None:
        super().__init__()
        self.key_shape = factors, _, count = len(heads[0].context), moves, len(heads)
        weights = torch.zeros(*self.key_shape, features)
        for index, head in enumerate(heads):
            for factor, earlier in enumerate(head.context):
                weights[factor, :, index, earlier * (moves + 1) :][:, :moves] = STARTING_LOGIT / GAIN * torch.eye(moves)
        self.key_weights = nn.Parameter(weights.flatten(0, 2)) if factors else None
        self.rates = Positive(torch.tensor([head.rate for head in heads]))
        self.state_shapes = [(count, moves**factors), (count, 2 * moves, moves**factors)]

    def forward(self, features: Tensor, last_moves: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """Write the last two moves under the last key, and read with the new one: (match, round, 2 * move, head)."""
        last_key, table = state
        keys = self._keys(features).transpose(2, 3)
        counts, table = linear_attention(keys, a_round_ago(keys, last_key), last_moves, self.rates(), table)
        return counts, [keys[:, -1], table]

    def _keys(self, features: Tensor) -> Tensor:
        """(match, round, slot, head): the outer product of the factors."""
        if self.key_weights is None:
            return features.new_ones(*features.shape[:2], 1, self.key_shape[2])
        logits = nn.functional.linear(features, GAIN * self.key_weights)
        keys, *others = logits.unflatten(2, self.key_shape).softmax(3).unbind(2)
        for factor in others:
            keys = (keys[:, :, :, None] * factor[:, :, None]).flatten(2, 3)
        return keys
