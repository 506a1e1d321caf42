"""What the memory network's layers share."""

import torch
from torch import Tensor, nn

GAIN = 3.0
"""Logits and logarithms are stored divided by this, so that Adam moves them faster than it moves dense weights."""


class Positive(nn.Module):
    """Learned numbers that stay above zero."""

    def __init__(self, start: Tensor) -> None:
        super().__init__()
        self.logarithm = nn.Parameter(start.log() / GAIN)

    def forward(self) -> Tensor:
        return (GAIN * self.logarithm).exp()


def a_round_ago(values: Tensor, before: Tensor) -> Tensor:
    """(match, round, ...) moved one round later, starting from `before`."""
    return before[:, None] if values.shape[1] == 1 else torch.cat([before[:, None], values[:, :-1]], 1)
