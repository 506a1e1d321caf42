"""The memory network's layers, put together."""

import itertools
import math
import statistics

import torch
from torch import Tensor, nn

from throwdown.game.payoffs import PayoffTable
from throwdown.training.networks.interface import Output
from throwdown.training.networks.memory.fading import CHUNK
from throwdown.training.networks.memory.parts import GAIN, Positive
from throwdown.training.networks.memory.tables import Head, Tables
from throwdown.training.networks.memory.votes import VoteLayer

LASTING, FADING = 1e-4, 0.06
STARTING_HEADS = [
    *(Head((), rate) for rate in (LASTING, 0.03, 0.1, 0.35)),
    *(Head((earlier,), LASTING) for earlier in range(4)),
    *(Head((earlier,), FADING) for earlier in range(2)),
    *(Head(context, rate) for context in ((0, 1), (0, 2), (1, 3)) for rate in (LASTING, FADING)),
    *(Head(context, LASTING) for context in ((0, 2, 4), (1, 3, 5), (0, 1, 2), (0, 1, 3))),
    *(Head(context, 0.01) for context in ((0, 2, 4, 6), (1, 3, 5, 7))),
    *(Head((0, 1, 2, 3), rate) for rate in (LASTING, 0.03)),
]
READINGS = 3
SHARPNESS_AT_ZERO, SHARPNESS_RANGE = 8.0, 3.0


class MemoryNetwork(nn.Module):
    """It reads the `moves` observation. Heads whose table would have more than `slots` rows are left out."""

    payoffs: Tensor
    replies: Tensor
    counter: Tensor

    def __init__(self, features: int, moves: int, payoffs: PayoffTable, width: int = 96, slots: int = 125) -> None:
        super().__init__()
        self.moves, self.moves_seen = moves, features // (2 * moves + 2) * 2
        table = torch.tensor(payoffs, dtype=torch.float32)
        self.register_buffer("payoffs", table / table.abs().max().clamp(min=1e-6), persistent=False)
        # In a zero-sum game these two are equal. Elsewhere only the lead's table turns a guess at right angles.
        self.register_buffer("replies", _centred(table - statistics.fmean(itertools.chain(*payoffs))), persistent=False)
        self.register_buffer("counter", _centred((table - table.T) / 2), persistent=False)

        heads = [
            head
            for head in STARTING_HEADS
            if moves ** len(head.context) <= slots and max(head.context, default=0) < self.moves_seen
        ]
        by_size = itertools.groupby(heads, lambda head: len(head.context))
        tables = [Tables(features, moves, list(group)) for _, group in by_size]
        self.tables = nn.ModuleList(tables)
        self.prior_count = Positive(torch.ones(2, 1, len(heads)))
        self.sharpness = Positive(torch.tensor([2.0, 4.0]).view(2, 1, 1, 1).repeat(1, 2, 1, len(heads)))
        self.tie_break = nn.Parameter(torch.zeros(2, moves, len(heads)))
        self.echoes = min(self.moves_seen, len(heads) // 3)
        self.encoder, self.direct = nn.Linear(features, width), nn.Linear(width, moves * (len(heads) - self.echoes))

        self.first_votes = VoteLayer(moves, 2 * READINGS + 1, len(heads), [0.25, 0.05, 0.003])
        self.second_votes = VoteLayer(moves, 1, self.first_votes.count, [0.15, 0.01])
        self.votes = self.first_votes.count + self.second_votes.count
        self.hidden = nn.Linear(2 * self.votes + 2 * self.first_votes.count + width, width)
        self.head = nn.Linear(width, self.votes + 2 * moves + 2)
        with torch.no_grad():
            self.head.weight *= 0.1
            self.head.bias.zero_()
        layers: list[Tables | VoteLayer] = [*tables, self.first_votes, self.second_votes]
        self.state_shapes = [shape for layer in layers for shape in layer.state_shapes]
        self.state_sizes = [math.prod(shape) for shape in self.state_shapes]

    def initial_state(self, matches: int) -> Tensor:
        return self.payoffs.new_zeros(matches, sum(self.state_sizes))

    def forward(self, features: Tensor, state: Tensor) -> tuple[Output, Tensor]:
        if len(features) > CHUNK and (remainder := len(features) % CHUNK):
            first, state = self(features[:-remainder], state)
            rest, state = self(features[-remainder:], state)
            return Output._make(map(torch.cat, zip(first, rest, strict=True))), state
        features = features.transpose(0, 1)
        parts = [
            part.unflatten(1, shape)
            for part, shape in zip(state.split(self.state_sizes, 1), self.state_shapes, strict=True)
        ]
        *table_states, first_state, second_state = (parts[index : index + 2] for index in range(0, len(parts), 2))

        seen = features[..., : self.moves_seen * (self.moves + 1)].unflatten(2, (self.moves_seen, -1))[..., :-1]
        last_moves = seen[:, :, :2].flatten(2)
        counts, kept = zip(
            *(tables(features, last_moves, before) for tables, before in zip(self.tables, table_states, strict=True)),
            strict=True,
        )
        encoded = self.encoder(features).relu()
        # Each move is a corner of a simplex around zero, at a distance of 1.
        corners = (seen - seen.mean(3, keepdim=True)) * math.sqrt(self.moves / (self.moves - 1))
        guesses = self._guesses(torch.cat(counts, 3), corners, encoded)
        first, first_state = self.first_votes(guesses, corners[:, :, 1], self.counter, first_state)
        second, second_state = self.second_votes(first.votes, corners[:, :, 1], self.counter, second_state)

        votes, evidence = torch.cat([first.votes, second.votes], 3), torch.cat([first.evidence, second.evidence], 2)
        agreement, _, energy = second.sums.unbind(3)
        deviations = (agreement * (energy + 0.5).rsqrt()).flatten(2)
        summary = [
            0.5 * (1 + evidence).log(),
            (votes * votes).sum(2),
            2 * deviations / (2 + deviations.abs()),
            0.3 * encoded,
        ]
        state = torch.cat([part.flatten(1) for layer in (*kept, first_state, second_state) for part in layer], 1)
        return self._respond(votes, torch.cat(summary, 2)), state

    def _guesses(self, counts: Tensor, corners: Tensor, encoded: Tensor) -> Tensor:
        """(match, round, move, guess): three readings of each table for each side, then the input's own guesses."""
        counts = counts.unflatten(2, (2, self.moves))
        total = counts.sum(3, keepdim=True)
        excess, (by_count, by_share) = counts - total / self.moves, self.sharpness()
        logits = excess * (by_count + by_share / (total + 1e-3))
        shares = excess / (total + self.prior_count())
        commonest = self._pick(logits + GAIN * self.tie_break)
        best_reply = self._pick(self.replies @ logits)
        direct = self._pick(self.direct(encoded).unflatten(2, (self.moves, -1)))
        readings = [side for reading in (shares, commonest, best_reply) for side in reading.unbind(2)]
        return torch.cat([*readings, corners[:, :, : self.echoes].transpose(2, 3), direct], 3)

    def _pick(self, logits: Tensor) -> Tensor:
        return logits.softmax(-2) - 1 / self.moves

    def _respond(self, votes: Tensor, summary: Tensor) -> Output:
        """Forecast with a gated sum of the votes, and lean toward the moves that pay against the forecast."""
        outputs = self.head(self.hidden(summary).relu()).transpose(0, 1)
        gates, forecast_bias, policy_bias, sharpness, value = outputs.split(
            [self.votes, self.moves, self.moves, 1, 1], 2
        )
        forecast = 0.5 * (votes.transpose(0, 1) * gates[:, :, None]).sum(3) + 0.3 * forecast_bias
        sharpness = SHARPNESS_AT_ZERO * (SHARPNESS_RANGE * (sharpness / SHARPNESS_RANGE).tanh()).exp()
        return Output(0.3 * policy_bias + sharpness * (forecast.softmax(2) @ self.payoffs.T), value[..., 0], forecast)


def _centred(table: Tensor) -> Tensor:
    """A table whose mean is zero, less its rows' and columns' means, and scaled to keep a guess's length."""
    centred = table - table.mean(0) - table.mean(1, keepdim=True)
    return centred * math.sqrt(len(table) - 1) / centred.norm().clamp(min=1e-6)
