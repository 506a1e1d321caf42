"""From what the network remembers to guesses at either side's next move."""

import torch
from torch import Tensor, nn

from throwdown.training.networks.memory_v2.history import SEARCHES
from throwdown.training.networks.memory_v2.layer import constant
from throwdown.training.networks.memory_v2.tables import CountTables

WINDOWS = 2, 3, 5, 7, 10, 20, 50, 100
ECHOES = 8
TIE = 1e-4


class Guesser(nn.Module):
    """A guess has a number for each move. They add up to zero."""

    def __init__(self, payoffs: Tensor, tables: CountTables) -> None:
        super().__init__()
        self.moves, same = len(payoffs), torch.eye(len(payoffs))
        self.numbers, self.centre = constant(torch.arange(1, self.moves + 1)[:, None]), constant(same - 1 / self.moves)
        self.windows = constant(torch.arange(max(WINDOWS))[:, None] < torch.tensor(WINDOWS))
        # Besides the commonest move: the best reply, the rarest move, and the first of the commonest.
        self.readings = constant(torch.stack([payoffs, -same, same]))
        # That last reading breaks ties toward the earlier move, as a plain argmax in a bot does.
        self.preferences = constant(torch.tensor([0, 0, -10 * TIE]).view(3, 1, 1) * self.numbers)
        self.simple = 2 * len(WINDOWS) + tables.simple
        self.count = 2 * (2 * len(WINDOWS) + tables.count) + 3 * self.simple + 2 * (ECHOES + SEARCHES)

    def forward(self, played: Tensor, followed: Tensor, counts: Tensor) -> Tensor:
        """(match, move, guess), from what `RepeatSearch` and `CountTables` give."""
        recent = (played[:, None, :, : max(WINDOWS)] == self.numbers[:, None]).float()
        counts = torch.cat([(recent @ self.windows).flatten(2), counts], 2)
        shares = counts / (counts.sum(1, keepdim=True) + 1)
        read = self.readings @ counts[:, None, :, : self.simple] + self.preferences
        ranked = torch.cat([counts, read.permute(0, 2, 1, 3).flatten(2)], 2)
        # 1 for each move that ties for the highest, and 0 for the rest.
        highest = (ranked - ranked.amax(1, keepdim=True) + TIE).sign().relu()
        singles = recent[..., :ECHOES].flatten(2), (followed.flatten(1)[:, None] == self.numbers).float()
        return self.centre @ torch.cat([shares, highest / highest.sum(1, keepdim=True), *singles], 2)
