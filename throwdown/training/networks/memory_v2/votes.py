"""Turning many guesses into a few votes, by how each has done in this match."""

import math

import torch
from torch import Tensor, nn

from throwdown.training.networks.memory_v2.layer import TINY, StatefulLayer, constant

LEVELS = 3
"""Each guess stands for this many strategies. They start as its three rotations."""
GAIN = 3.0
"""Attention's weights are stored divided by this, so that Adam moves them faster than it moves dense ones."""


class Scores(StatefulLayer):
    """Fading sums of how well each of last round's guesses, under each turn, agreed with each of two targets."""

    def __init__(self, guesses: int, turns: Tensor, decays: tuple[float, ...]) -> None:
        super().__init__()
        self.count, moves = len(decays) * 2 * len(turns), turns.shape[1]
        self.turns = constant(turns.transpose(0, 1).flatten(1) * moves / (moves - 1))
        self.decays = constant(torch.tensor(decays).view(-1, 1, 1))
        # By chance alone, a score then spreads as widely at every decay.
        self.steps = constant((1 - self.decays**2).sqrt())
        self.blank = [torch.zeros(moves, guesses), torch.zeros(len(decays), 2 * len(turns), guesses)]

    def forward(self, guesses: Tensor, targets: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """`guesses` are (match, move, guess) and `targets` (match, 2, move). Gives (match, score, guess)."""
        earlier, scores = state
        agreement = (targets @ self.turns).view(len(targets), -1, targets.shape[2]) @ earlier + TINY
        scores = (scores * self.decays).addcmul_(agreement[:, None], self.steps)
        return scores.flatten(1, 2), [guesses.detach(), scores]


class Attention(nn.Module):
    """Each head weighs every strategy by its scores, and votes for what they would play."""

    def __init__(self, guesses: int, turns: Tensor, decays: int, heads: int) -> None:
        super().__init__()
        self.heads, angles = heads, torch.arange(LEVELS) * 2 * math.pi / LEVELS
        along, across = angles.cos(), angles.sin()
        weights = 0.1 * torch.randn(heads, LEVELS, decays, 2, len(turns))
        # Half of the heads start by trusting what foretold their moves, and half what would have beaten mine.
        for head in range(heads):
            side, decay = 1 - head % 2, -1 - head // 2 % decays
            weights[head, :, decay, side, :2] += 2.5 * torch.stack([along, across] if side else [across, -along], 1)
        self.weights = nn.Parameter(weights.view(heads * LEVELS, -1) / GAIN)
        self.priors = nn.Parameter(torch.zeros(heads * LEVELS, guesses))
        levels = torch.zeros(heads, LEVELS, len(turns))
        levels[..., :2] = torch.stack([along, across], 1)
        self.levels, self.turns = nn.Parameter(levels), constant(turns.mT.flatten(1))

    def forward(self, guesses: Tensor, scores: Tensor) -> tuple[Tensor, Tensor]:
        """The votes, (match, move, head), and each head's highest logit."""
        matches, moves, _ = guesses.shape
        logits = torch.baddbmm(GAIN * self.priors, (GAIN * self.weights).expand(matches, -1, -1), scores)
        logits = logits.view(matches, self.heads, -1)
        pooled = logits.softmax(2).view(matches, self.heads * LEVELS, -1) @ guesses.mT
        maps = (self.levels @ self.turns).view(self.heads, LEVELS * moves, moves)
        votes = pooled.view(matches, self.heads, -1).transpose(0, 1) @ maps
        return votes.permute(1, 2, 0), logits.detach().amax(2)


class Mixers(StatefulLayer):
    """Regressions of their move on all the guesses at once, fitted as the match goes on, by AdaGrad."""

    def __init__(self, guesses: int, turns: Tensor, rates: tuple[float, ...]) -> None:
        super().__init__()
        self.count, moves = len(rates), turns.shape[1]
        self.turns, self.turned = constant(turns.transpose(0, 1).flatten(1)), constant(turns.mT.flatten(0, 1))
        self.rates = constant(torch.tensor(rates).view(-1, 1, 1))
        sizes = (moves, guesses), (self.count, moves), (self.count, len(turns), guesses), (self.count, 1, guesses)
        self.blank = [torch.zeros(size) for size in sizes]

    def forward(self, guesses: Tensor, theirs: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """`theirs` is (match, 1, move). Gives the votes, (match, move, mixer)."""
        earlier, votes, weights, squares = state
        matches, moves, _ = guesses.shape
        gradients = (((theirs - votes) @ self.turns).view(matches, -1, moves) @ earlier).view_as(weights)
        squares = 0.998 * squares + (gradients * gradients).sum(2, keepdim=True)
        weights = torch.addcmul(0.998 * weights, gradients, self.rates * (squares + 1).rsqrt())
        votes = ((weights.flatten(1, 2) @ guesses.mT).view(matches, self.count, -1) @ self.turned).clamp(-1, 1)
        return votes.mT, [guesses, votes, weights, squares]
