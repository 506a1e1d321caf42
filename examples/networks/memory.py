"""A network with soft count tables, which it learns to write and read through whole matches. It plays any game."""

import itertools
import math
import statistics
from typing import NamedTuple

import torch
from torch import Tensor, nn

from throwdown import Output

# What the memory network's layers share.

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


# Sums that fade from round to round, worked out a chunk of rounds at a time as matrix products.
#
# Tensors are (match, round, ...). A `rate` is how much of its logarithm a sum loses each round.

CHUNK = 40
# Smaller factors would soon make subnormal numbers, which are slow.
_FAINTEST = -25.0


def fading_sums(terms: Tensor, rates: Tensor, before: Tensor) -> Tensor:
    """The running sums of (match, round, term) at each rate, from `before`, as (match, round, rate, term)."""
    matches, rounds, width = terms.shape
    if rounds == 1:
        return torch.addcmul(terms, before, (-rates).exp()[:, None])[:, None]
    length = min(rounds, CHUNK)
    chunks, within = terms.unflatten(1, (-1, length)), _fading_matrix(rates, length + 1)
    totals = within[:, -1, 1:] @ chunks
    carried = _fading_matrix(rates * length, rounds // length) @ torch.cat(
        [before[:, None], totals[:, :-1]], 1
    ).transpose(1, 2)
    # One product adds up a chunk's own terms and what it inherits at each rate.
    weights = torch.cat([within[:, 1:, 1:].transpose(0, 1), torch.diag_embed(within[:, 1:, 0].T)], 2)
    inputs = torch.cat([chunks, carried.transpose(1, 2)], 2).flatten(0, 1)
    return torch.bmm(weights.flatten(0, 1).expand(len(inputs), -1, -1), inputs).view(matches, rounds, -1, width)


def linear_attention(
    queries: Tensor, keys: Tensor, values: Tensor, rates: Tensor, table: Tensor
) -> tuple[Tensor, Tensor]:
    """Each round, add key times value to each head's fading table, and read it with the query.

    Queries and keys are (match, round, head, slot), values (match, round, value), and the table
    (match, head, value, slot). Gives the readings as (match, round, value, head), and the table afterwards.
    """
    rounds = queries.shape[1]
    if rounds == 1:
        table = torch.addcmul(table * (-rates).exp()[:, None, None], keys[:, 0, :, None], values[..., None])
        return (table * queries[:, 0, :, None]).sum(-1).transpose(1, 2)[:, None], table
    length = min(rounds, CHUNK)
    queries, keys = (each.transpose(1, 2).unflatten(2, (-1, length)).contiguous() for each in (queries, keys))
    values, within = values.unflatten(1, (-1, length))[:, None], _fading_matrix(rates, length + 1)[:, None]
    totals = (values * within[..., -1, 1:, None]).mT @ keys
    tables = _fading_matrix(rates * length, rounds // length + 1) @ torch.cat([table[:, :, None], totals], 2).flatten(3)
    tables = tables.unflatten(3, table.shape[2:])
    readings = (queries @ keys.mT * within[..., 1:, 1:]) @ values + queries @ tables[:, :, :-1].mT * within[..., 1:, :1]
    return readings.flatten(2, 3).permute(0, 2, 3, 1), tables[:, :, -1]


def _fading_matrix(rates: Tensor, size: int) -> Tensor:
    """(rate, now, then): how much is left now of what was added then."""
    steps = torch.arange(size, device=rates.device)
    ages = steps[:, None] - steps
    exponents = -rates[:, None, None] * ages.clamp(min=0)
    return exponents.clamp(min=_FAINTEST).exp() * ((ages >= 0) & (exponents > _FAINTEST))


# Associative memories: for each context, a fading count of the moves that followed it.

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


# Turning many guesses at the opponent's move into a few votes, by how each has done in this match.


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


# The memory network's layers, put together.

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

    def __init__(self, features: int, moves: int, payoffs: tuple, width: int = 96, slots: int = 125) -> None:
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
