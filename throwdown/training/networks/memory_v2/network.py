"""The memory network's layers, put together."""

import itertools

import torch
from torch import Tensor, nn

from throwdown.game.payoffs import PayoffTable
from throwdown.training.networks.interface import Output
from throwdown.training.networks.memory_v2.guesses import Guesser
from throwdown.training.networks.memory_v2.history import RepeatSearch
from throwdown.training.networks.memory_v2.layer import constant, turns_of
from throwdown.training.networks.memory_v2.tables import CountTables
from throwdown.training.networks.memory_v2.votes import Attention, Mixers, Scores

GUESS_DECAYS, VOTE_DECAYS, FORM_DECAYS = (0.75, 0.95, 0.997), (0.8, 0.95, 0.995), (0.5, 0.85, 0.97, 0.997)
MIXER_RATES = 0.008, 0.03
SHARPNESS_AT_ZERO, SHARPNESS_RANGE = 8.0, 3.0

State = list[list[Tensor]]


class MemoryNetworkV2(nn.Module):
    """The network of the `memory` config. It reads the last round of the `moves` observation.

    Args:
        features: The length of the observation.
        moves: The number of moves.
        payoffs: The game's table.
        width: The width of the dense layer.
        slots: The most rows in a count table. Games with more moves get shorter contexts.
        heads: The number of attention heads.
    """

    def __init__(
        self, features: int, moves: int, payoffs: PayoffTable, width: int = 96, slots: int = 125, heads: int = 4
    ) -> None:
        super().__init__()
        table = torch.tensor(payoffs, dtype=torch.float32)
        self.moves, self.payoffs = moves, constant(table / table.abs().max().clamp(min=1e-6))
        turns = turns_of(self.payoffs)
        self.turns, self.numbers = constant(turns.mT.flatten(0, 1)), constant(torch.arange(1, moves + 1)[:, None])
        self.history, self.tables = RepeatSearch(), CountTables(moves, slots)
        self.guesses = Guesser(self.payoffs, self.tables)
        self.guess_scores = Scores(self.guesses.count, turns, GUESS_DECAYS)
        self.attention = Attention(self.guesses.count, turns, len(GUESS_DECAYS), heads)
        self.mixers = Mixers(self.guesses.count, turns, MIXER_RATES)
        votes = heads + len(MIXER_RATES)
        self.vote_scores = Scores(votes, turns, VOTE_DECAYS)
        self.form_steps = constant(1 - torch.tensor(FORM_DECAYS)[:, None])

        traits = self.vote_scores.count + 1
        self.hidden = nn.Linear(traits * votes + heads + 3 * len(FORM_DECAYS), width)
        self.trust = nn.Parameter(torch.zeros(len(turns), traits))
        self.head_sizes = [len(turns) * votes, moves, moves, 1, 1]
        self.head = nn.Linear(width, sum(self.head_sizes))
        with torch.no_grad():
            self.head.weight *= 0.1
            self.head.bias.zero_()
        layers = self.history, self.tables, self.guess_scores, self.mixers, self.vote_scores
        self.blank = [*(layer.blank for layer in layers), [torch.zeros(1, moves), torch.zeros(len(FORM_DECAYS), 3)]]

    def initial_state(self, matches: int) -> Tensor:
        return torch.cat([part.flatten() for layer in self.blank for part in layer]).repeat(matches, 1)

    def forward(self, features: Tensor, state: Tensor) -> tuple[Output, Tensor]:
        parts = iter(_split(state, [part.numel() for layer in self.blank for part in layer]))
        states = [[next(parts).view(-1, *part.shape) for part in layer] for layer in self.blank]
        outputs = []
        for last in features[..., : 2 * (self.moves + 1)].unflatten(2, (2, -1))[..., :-1]:
            output, states = self._round(last, states)
            outputs.append(output)
        policy, value, forecast = map(torch.stack, zip(*outputs, strict=True))
        return Output(policy, value, forecast), torch.cat([part.flatten(1) for layer in states for part in layer], 1)

    def _round(self, last: Tensor, states: State) -> tuple[tuple[Tensor, Tensor, Tensor], State]:
        """`last` is my last move and theirs: (match, side, move). No gradient flows from one round into the next."""
        history, tables, guess_scores, mixers, vote_scores, (expected, form) = states
        mine, theirs = _split(last, [1, 1])
        played, followed, history = self.history(last @ self.numbers, history)
        counts, tables = self.tables(last, played, tables)
        guesses = self.guesses(played, followed, counts)

        scores, guess_scores = self.guess_scores(guesses, last, guess_scores)
        votes, evidence = self.attention(guesses, scores)
        mixed, mixers = self.mixers(guesses, theirs, mixers)
        votes = torch.cat([votes, mixed], 2)
        # The second target is what its own forecast missed.
        scores, vote_scores = self.vote_scores(votes, torch.cat([theirs, theirs - expected], 1), vote_scores)

        # How the match has lately gone: the payoff, the chance that it gave their move, and whether there was a round.
        latest = torch.cat([mine @ self.payoffs, 2 * expected - 2 / self.moves, torch.ones_like(mine)], 1) @ theirs.mT
        form = form + self.form_steps * (latest.mT - form)
        traits = torch.cat([_squashed(scores), 2 * (votes * votes).sum(1, keepdim=True)], 1)
        summary = torch.cat([traits.flatten(1), _squashed(0.2 * evidence), 2 * form.flatten(1)], 1)
        gates, forecast_bias, policy_bias, sharpness, value = _split(
            self.head(self.hidden(summary).relu()), self.head_sizes
        )
        gates = 0.5 * gates.view(len(last), len(self.trust), -1) + self.trust @ traits
        forecast = (gates @ votes.mT).flatten(1) @ self.turns + 0.3 * forecast_bias
        expected = forecast.softmax(1)
        sharpness = SHARPNESS_AT_ZERO * (SHARPNESS_RANGE * (sharpness / SHARPNESS_RANGE).tanh()).exp()
        policy = sharpness * (expected @ self.payoffs.T) + 0.3 * policy_bias
        states = [history, tables, guess_scores, mixers, vote_scores, [expected.detach()[:, None], form]]
        return (policy, value[:, 0], forecast), states


def _split(values: Tensor, sizes: list[int]) -> list[Tensor]:
    """As `Tensor.split`, which exports as a sequence and so copies each part twice."""
    return [values[:, start:stop] for start, stop in itertools.pairwise([0, *itertools.accumulate(sizes)])]


def _squashed(values: Tensor) -> Tensor:
    return values / (1 + 0.25 * values.abs())
