"""Net by round, which shows how fast a player adapts."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Doubles
from throwdown.engine.program import opening_states
from throwdown.game import referee
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, unknown
from throwdown.tournament.analysis.results import Pairing, ResultsLike, load_results
from throwdown.tournament.intervals import Estimate

MAX_SPANS = 10_000


@dataclass(frozen=True)
class RoundSpan:
    first: int
    last: int
    """Rounds count from 1, and the span includes both ends."""
    net: Estimate
    """Own points less the opponent's, a round."""
    matches: int
    """Those that lasted into this span."""

    def to_json(self) -> dict[str, Any]:
        net = {"net": self.net.value, "ci95": self.net.ci95}
        return {"first": self.first, "last": self.last, **net, "matches": self.matches}


def net_by_round(
    results: ResultsLike,
    players: str | Sequence[str] | None = None,
    *,
    opponent: str | None = None,
    width: int | None = None,
    max_matches: int | None = None,
) -> dict[str, list[RoundSpan]]:
    """Each player's mean net a round, averaged over its opponents, in spans of `width` rounds.

    By default the spans end at rounds 1, 2, 5, 10, 20, 50 and so on. `max_matches` reads only each pairing's first.
    """
    results = load_results(results)
    named = [players] if isinstance(players, str) else results.rows if players is None else players
    tallies = {results.row(name)[0].player: _Tally() for name in named}
    if opponent is not None:
        met = {pairing.opponent for name in tallies for pairing in results.rows[name]}
        if opponent not in met:
            raise unknown("opponent", opponent, sorted(met), "in these results")
    ends = span_ends(results.rules.rounds, width)
    for pairing in results.pairings:
        sides = [(pairing.player, pairing.opponent, 1), (pairing.opponent, pairing.player, -1)]
        sides = sides[: 2 if results.kind == "tournament" else 1]
        wanted = [(tallies[name], sign) for name, other, sign in sides if name in tallies and opponent in (None, other)]
        if wanted:
            matches, means, variances = _pairing_spans(pairing, results.rules, ends, max_matches)
            for tally, sign in wanted:
                tally.add(matches, sign * means, variances, pairing.weight)
    return {name: spans for name, tally in tallies.items() if (spans := tally.spans(ends))}


class _Tally:
    """`intervals.average` over a player's opponents, for all the spans at once."""

    def __init__(self) -> None:
        self.matches: Any = 0
        self.weight: Any = 0.0
        self.net: Any = 0.0
        self.variance: Any = 0.0
        self.doubt: Any = 0.0

    def add(self, matches: np.ndarray, means: np.ndarray, variances: np.ndarray, weight: float) -> None:
        self.matches += matches
        self.weight += weight * (matches > 0)
        self.net += weight * means
        self.variance += weight**2 * variances
        self.doubt += (weight**2 * variances) ** 2 / np.maximum(matches - 1, 1)

    def spans(self, ends: np.ndarray) -> list[RoundSpan]:
        spans = []
        for index in np.flatnonzero(self.matches):
            variance, doubt = float(self.variance[index]), float(self.doubt[index])
            total = Estimate(float(self.net[index]), variance, variance**2 / doubt if doubt > 0 else np.inf)
            first, net = int(ends[index - 1]) + 1 if index else 1, total.times(1 / float(self.weight[index]))
            spans.append(RoundSpan(first, int(ends[index]), net, int(self.matches[index])))
        return spans


def span_ends(rounds: int, width: int | None) -> np.ndarray:
    if width is None:
        ends = [step * 10**power for power in range(8) for step in (1, 2, 5)]
    elif width < 1 or rounds / width > MAX_SPANS:
        raise InputError(f"a span's width in rounds must be at least {-(-rounds // MAX_SPANS):,}, not {width:,}")
    else:
        ends = list(range(width, rounds, width))
    return np.array([*(end for end in ends if end < rounds), rounds])


def _pairing_spans(
    pairing: Pairing, rules: Rules, ends: np.ndarray, max_matches: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each span: the matches that reach it, their mean net a round, and that mean's variance."""
    matches, sums, squares = np.zeros(len(ends), np.int64), np.zeros(len(ends)), np.zeros(len(ends))
    for mine, theirs in itertools.islice(pairing.moves(), max_matches):
        leads = np.zeros(len(mine) + 1)
        moves = np.frombuffer(mine + theirs, np.int8).reshape(2, len(mine)).copy()
        _fill_leads(opening_states(rules, [0]), moves, leads)
        edges = np.minimum([0, *ends], len(mine))
        lengths = np.diff(edges)
        nets = np.diff(leads[edges]) / np.maximum(lengths, 1)
        matches, sums, squares = matches + (lengths > 0), sums + nets, squares + nets**2
    means = sums / np.maximum(matches, 1)
    variances = (squares - sums * means).clip(0) / np.maximum(matches * (matches - 1), 1)
    return matches, means, np.where(matches == 1, np.nan, variances)


@kernel
def _fill_leads(states: list[MatchState], moves: Bytes, leads: Doubles) -> None:
    state = states[0]
    for index in range(moves.shape[1]):
        referee.settle(state, int(moves[0, index]), int(moves[1, index]))
        leads[index + 1] = state.my_score - state.their_score
