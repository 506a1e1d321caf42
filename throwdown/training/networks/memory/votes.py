"""Turning many guesses at the opponent's move into a few votes, by how each has done in this match."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from throwdown.training.networks.memory.fading import fading_sums
from throwdown.training.networks.memory.parts import GAIN, Positive, a_round_ago


class Votes(NamedTuple):
    votes: Tensor
    """(match, round, move, vote)."""
    evidence: Tensor
    """(match, round, vote): about the log-likelihood ratio of its guesses against chance."""
    sums: Tensor
    """(match, round, rate, 3, guess): each guess's agreement with the moves, its counter's, and its squared length."""


class VoteLayer(nn.Module):
    """Gives a vote for each group of guesses at each rate of fading.

    A guess need not be right to be useful: the opponent may be playing its counter, or avoiding it. So the moves that
    came are regressed on the guess and on the lead that each move takes against it. The two are orthogonal in any
    symmetric game, so the regression is two ratios. A softmax over the fits then weighs the corrected guesses.
    """

    def __init__(self, moves: int, groups: int, members: int, rates: list[float]) -> None:
        super().__init__()
        self.grouping, guesses = (groups, members), groups * members
        self.rates = Positive(torch.tensor(rates))
        self.ridge, self.trust = Positive(torch.full((len(rates), 1), 2.0)), Positive(torch.ones(len(rates), 1))
        self.prior = nn.Parameter(torch.zeros(len(rates), guesses))
        self.count, self.state_shapes = groups * len(rates), [(moves, guesses), (len(rates), 3 * guesses)]

    def forward(
        self, guesses: Tensor, came: Tensor, counter: Tensor, state: list[Tensor]
    ) -> tuple[Votes, list[Tensor]]:
        """`guesses` are (match, round, move, guess), `came` is the last move, and `counter` the scaled leads."""
        last_guesses, sums = state
        earlier = a_round_ago(guesses, last_guesses)
        terms = torch.cat([torch.stack([came, came @ counter], 2) @ earlier, (earlier * earlier).sum(2, True)], 2)
        sums = fading_sums(terms.flatten(2), self.rates(), sums).unflatten(3, (3, -1))
        along, across, energy = sums.unbind(3)
        shrinkage = (energy + self.ridge()).reciprocal()
        fits = torch.addcmul(along * along, across, across) * shrinkage
        weights = self._grouped(torch.addcmul(GAIN * self.prior, fits, self.trust())).softmax(4)
        evidence = (weights * self._grouped(fits)).sum(4).transpose(2, 3).flatten(2)

        weights = weights.flatten(3) * shrinkage
        coefficients = self._grouped(torch.cat([weights * along, weights * across], 2)).transpose(2, 3)
        plain, countered = (coefficients @ self._grouped(guesses).permute(0, 1, 3, 4, 2)).chunk(2, 3)
        votes = (plain + countered @ counter.T).flatten(2, 3).transpose(2, 3)
        return Votes(votes, evidence, sums), [guesses[:, -1], sums[:, -1]]

    def _grouped(self, values: Tensor) -> Tensor:
        return values.unflatten(3, self.grouping)
