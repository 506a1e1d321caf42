"""A network with count tables, a search for repeats and learned attention. It plays any game, from raw moves."""

import itertools
import math
import re
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from throwdown import Output

# What the memory network's layers share.

TINY = 1e-12
"""Keeps a fading sum from becoming subnormal, which is slow."""


class StatefulLayer(nn.Module):
    """A layer with a state, which its `forward` takes last and gives back last, a round later."""

    blank: list[Tensor]
    """Its state at the start of one match."""


def constant(values: Any) -> Any:
    """A tensor that follows its module to a device, and is no weight."""
    return nn.Buffer(torch.as_tensor(values, dtype=torch.float32).contiguous(), persistent=False)


def turns_of(payoffs: Tensor) -> Tensor:
    """(turn, move, move): maps of a guess. The first centres it, and the next gives each move's lead against it.

    In rock-paper-scissors, those two span every rotation. Larger games also get the lead against that lead.
    """
    moves = len(payoffs)
    centre = torch.eye(moves) - 1 / moves
    lead = centre @ (payoffs - payoffs.T) @ centre
    twice = lead @ lead
    turns = torch.stack([centre, lead, twice - centre * twice.trace() / (moves - 1)][: 2 if moves <= 3 else 3])
    return turns * math.sqrt(moves - 1) / turns.norm(dim=(1, 2), keepdim=True).clamp(min=1e-3)


# The moves so far, searched for the last time that the latest ones were played.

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


# Count tables: for each context, a fading count of the moves that each side played next.

LAGS = 4
OWN, OTHER = 0, 1


class TableSpec(NamedTuple):
    context: tuple[str, ...]
    """Its digits: `t2` is their last move but one, `t1-m1` a difference of two moves, and `r3` the round modulo 3."""
    decay: float = 1.0
    """The share of a context's counts that is kept when it comes again."""
    anchor: int | None = None
    """It counts each move as a step from that side's `OWN` last move, or from the `OTHER` side's."""


def _tables(contexts: list[str], decay: float = 1.0, anchor: int | None = None) -> list[TableSpec]:
    """Each context as it is written, and with the sides swapped."""
    both = (frozenset(each.split()) for text in contexts for each in (text, text.translate(str.maketrans("tm", "mt"))))
    return [TableSpec(tuple(sorted(context)), decay, anchor) for context in dict.fromkeys(both)]


SIMPLE = [*_tables(["", "t1", "t1 m1", "t1 t2"]), *(TableSpec((), decay) for decay in (0.7, 0.9, 0.97))]
"""The tables that simple opponents keep too. They come first, and are read in more ways."""
TABLES = [
    *SIMPLE,
    *_tables(["t2", "t1 m1 t2", "t1 t2 t3", "t1 m1 t2 m2", "t1 t2 t3 t4", "r2", "r3"]),
    *_tables(["t1", "t1 m1", "t1 t2", "t1 m1 t2 m2"], 0.85),
    *_tables(["t1", "t1 m1"], 0),
    *_tables(["", "t1-t2", "t1-m1 t1-t2", "t1-t2 t2-t3"], anchor=OWN),
    *(table for decay in (1, 0.9) for table in (TableSpec(("t1-m1",), decay, OWN), TableSpec((), decay, OTHER))),
    TableSpec((), 0.9, OWN),
]


class CountTables(StatefulLayer):
    """All the tables lie in one vector, and two matrix products find the cells that this round reads."""

    def __init__(self, moves: int, slots: int) -> None:
        """Tables of more than `slots` rows are left out."""
        super().__init__()
        tables = [table for table in TABLES if math.prod(_base(digit, moves) for digit in table.context) <= slots]
        self.count, self.simple = 2 * len(tables), 2 * sum(table in SIMPLE for table in tables)
        # After the contexts' digits come the steps to each move from each side's last.
        named = list(dict.fromkeys(digit for table in tables for digit in table.context))
        digits = [*named, *["-m1"] * moves, *["-t1"] * moves]
        self.terms = constant(torch.stack([_terms(digit) for digit in digits], 1))
        self.shifts = constant([0] * len(named) + [*range(moves)] * 2)
        self.bases = constant([_base(digit, moves) for digit in digits])

        strides, offsets = torch.zeros(len(digits), moves, len(tables), 2), torch.zeros(moves, len(tables), 2)
        cells, each_move = 0, torch.arange(moves)
        for index, table in enumerate(tables):
            size = 2 * moves
            for digit in table.context:
                strides[named.index(digit), :, index] = size
                size *= _base(digit, moves)
            for side in range(2):
                offsets[:, index, side] = cells + side * moves + each_move * (table.anchor is None)
                if table.anchor is not None:
                    strides[len(named) + (side ^ table.anchor) * moves + each_move, each_move, index, side] = 1
            cells += size
        self.strides, self.offsets = constant(strides.flatten(1)), constant(offsets.flatten())
        self.decays = constant([table.decay for table in tables for _ in range(2)])
        self.sides = constant(torch.eye(2).repeat(1, len(tables)))
        self.blank = [torch.zeros(1), torch.zeros(cells), self.offsets + self.shifts @ self.strides]

    def forward(self, last: Tensor, played: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """Add the `last` moves to the cells that were read a round ago, and read anew: (match, move, count)."""
        clock, counts, cells = state
        written, shape = cells.long(), (-1, last.shape[2], self.count)
        updated = torch.addcmul((last.mT + TINY) @ self.sides, counts.gather(1, written).view(shape), self.decays)
        counts = counts.scatter(1, written, updated.flatten(1))
        recent = torch.cat([played[:, :, :LAGS].flatten(1), clock], 1)
        cells = torch.addmm(self.offsets, torch.addmm(self.shifts, recent, self.terms) % self.bases, self.strides)
        return counts.gather(1, cells.long()).view(shape), [clock + 1, counts, cells]


def _base(digit: str, moves: int) -> int:
    return int(digit[1:]) if digit.startswith("r") else moves


def _terms(digit: str) -> Tensor:
    """Its weights on my recent moves, on theirs, and on the round's number."""
    terms = torch.zeros(2 * LAGS + 1)
    terms[-1] = digit.startswith("r")
    for sign, side, lag in re.findall(r"(-?)([mt])(\d)", digit):
        terms["mt".index(side) * LAGS + int(lag) - 1] = -1 if sign else 1
    return terms


# From what the network remembers to guesses at either side's next move.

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


# Turning many guesses into a few votes, by how each has done in this match.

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


# The memory network's layers, put together.

GUESS_DECAYS, VOTE_DECAYS, FORM_DECAYS = (0.75, 0.95, 0.997), (0.8, 0.95, 0.995), (0.5, 0.85, 0.97, 0.997)
MIXER_RATES = 0.008, 0.03
SHARPNESS_AT_ZERO, SHARPNESS_RANGE = 8.0, 3.0

State = list[list[Tensor]]


class MemoryNetworkV2(nn.Module):
    """It reads the last round of the `moves` observation.

    Args:
        features: The length of the observation.
        moves: The number of moves.
        payoffs: The game's table.
        width: The width of the dense layer.
        slots: The most rows in a count table. Games with more moves get shorter contexts.
        heads: The number of attention heads.
    """

    def __init__(
        self, features: int, moves: int, payoffs: tuple, width: int = 96, slots: int = 125, heads: int = 4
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
