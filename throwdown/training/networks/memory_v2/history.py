"""The moves so far, searched for the last time that the latest ones were played."""

import torch
from torch import Tensor

from throwdown.training.networks.memory_v2.layer import StatefulLayer, constant

ROUNDS = 1024
LONGEST = 14
"""A longer repeat counts as this long."""
SEARCHES = 6
"""In my moves, in theirs and in both, for the nearest and for the farthest of the longest repeats."""


class RepeatSearch(StatefulLayer):
    def __init__(self) -> None:
        super().__init__()
        # Length and distance are packed in one number, so that a search is a maximum.
        farness = (torch.arange(ROUNDS) + 0.5) / ROUNDS
        self.ties = constant(torch.stack([1 - farness, farness])[:, None])
        self.origins, self.steps = constant([[ROUNDS - 0.5], [-0.5]]), constant([[-ROUNDS], [ROUNDS]])
        self.blank = [torch.zeros(2, ROUNDS), torch.zeros(2, ROUNDS)]

    def forward(self, latest: Tensor, state: list[Tensor]) -> tuple[Tensor, Tensor, list[Tensor]]:
        """`latest` is (match, side, 1). Moves are numbered from 1, and 0 is none.

        Gives (match, side, round), latest first, and (match, side, search), the moves that followed each repeat.
        """
        earlier, repeats = state
        repeats = ((repeats + 1) * (1 - (earlier - latest).abs())).clamp(0, LONGEST)
        played = torch.cat([latest, earlier[:, :, :-1]], 2)
        best = (torch.cat([repeats, repeats.amin(1, keepdim=True)], 1)[:, None] + self.ties).amax(3)
        lengths = best.floor()
        distances = torch.addcmul(self.origins, best - lengths, self.steps).long().view(-1, 1, SEARCHES)
        followed = played.gather(2, distances.expand(-1, 2, -1)) * lengths.sign().view(-1, 1, SEARCHES)
        return played, followed, [played, repeats]
