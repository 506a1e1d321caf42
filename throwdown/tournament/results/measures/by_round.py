"""Net by round, which shows how fast a player adapts.

A span's figure is the points of all its rounds over their number, so a match that barely reaches it barely counts.
Matches that ended in a forfeit are left out: a player would seem to learn when a strong opponent crashed.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Doubles
from throwdown.engine.program import opening_states
from throwdown.game import referee
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.tournament.results.pairing import Pairing, Rows
from throwdown.tournament.results.seed_folders import over_seeds
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.statistics import Estimate

MAX_SPANS = 10_000
MOSTLY_REACHED = 0.95
ENOUGH_MATCHES = 20


@dataclass(frozen=True)
class RoundSpan:
    first: int
    last: int
    """Rounds count from 1, and the span includes both ends."""
    net: Estimate
    """Its utility a round: its points less the opponent's, or in a game of `payoffs` its own."""
    matches: int
    """Those that lasted into this span."""
    reached: float = 1.0
    """The share of the span's rounds that were played. Below 1, it speaks only of the matches that lasted longer."""

    def to_json(self) -> dict[str, Any]:
        net = {"net": self.net.value, "ci95": self.net.ci95}
        return {"first": self.first, "last": self.last, **net, "matches": self.matches, "reached": self.reached}


Curves = dict[str, list[RoundSpan]]


def round_curves(rows: Rows, ends: np.ndarray, max_matches: int | None = None) -> Curves:
    """Each row's curve over the spans with these ends. `max_matches` reads only each pairing's first."""
    # In a tournament a series serves two rows, and reading its matches is most of the work.
    moments: dict[Series, np.ndarray] = {}
    curves = {}
    for name, row in rows.items():
        for pairing in row:
            if pairing.series not in moments:
                moments[pairing.series] = _moments(pairing, ends, max_matches)
        if counted := [pairing for pairing in row if moments[pairing.series].any()]:
            sums = np.array([moments[pairing.series][pairing.seat] for pairing in counted])
            curves[name] = _spans(sums, np.array([pairing.weight for pairing in counted]), ends)
    return curves


def well_founded(curves: Curves, rules: Rules) -> Curves:
    """Each curve, as far as enough matches reached.

    Those that outlast a target are the close ones, so nearly all must. Those that chance spares are a fair sample.
    """

    def is_enough(span: RoundSpan) -> bool:
        return span.reached >= MOSTLY_REACHED or (not rules.target and span.matches >= ENOUGH_MATCHES)

    return {name: list(itertools.takewhile(is_enough, spans)) for name, spans in curves.items()}


def folder_curves(curves: Curves, folders: Mapping[str, Sequence[str]]) -> Curves:
    """One curve for each of these groups of runs, with its interval over them."""

    def mean(spans: tuple[RoundSpan, ...]) -> RoundSpan:
        net, reached = (over_seeds([getattr(span, key) for span in spans]) for key in ("net", "reached"))
        return RoundSpan(spans[0].first, spans[0].last, net, sum(span.matches for span in spans), reached)

    found = {folder: [curves[run] for run in runs if run in curves] for folder, runs in folders.items()}
    return {folder: list(map(mean, zip(*runs, strict=False))) for folder, runs in found.items() if runs}


def span_ends(rounds: int, width: int | None) -> np.ndarray:
    """Every `width` rounds, or by default at rounds 1, 2, 5, 10, 20, 50 and so on."""
    if width is None:
        ends = [step * 10**power for power in range(8) for step in (1, 2, 5)]
    elif width < 1 or rounds / width > MAX_SPANS:
        raise InputError(f"a span's width in rounds must be at least {-(-rounds // MAX_SPANS):,}, not {width:,}")
    else:
        ends = list(range(width, rounds, width))
    return np.array([*(end for end in ends if end < rounds), rounds])


def span_points(series: Series, records: np.ndarray, edges: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each of these matches: both seats' utility between each two edges, and the rounds played there."""
    openings = {rules.seat: opening_states(rules, [0]) for rules in series.rules.seatings}
    for seat, (first, second) in zip(records["seat"].tolist(), series.source.moves(records), strict=True):
        scores, moves = np.zeros((2, len(first) + 1)), np.frombuffer(bytearray(first + second), np.int8)
        _fill_scores(openings[seat].copy(), moves.reshape(2, len(first)), scores)
        reached = np.minimum(edges, len(first))
        points = scores[:, reached[1:]] - scores[:, reached[:-1]]
        yield series.rules.utility(points, points[::-1]), reached[1:] - reached[:-1]


def _moments(pairing: Pairing, ends: np.ndarray, max_matches: int | None) -> np.ndarray:
    """By seat, sum and span. With points y and rounds n, the sums over matches are of 1, n > 0, y, n, yy, yn and nn."""
    records, sums = pairing.records, np.zeros((2, 7, len(ends)))
    records, edges = records[~records["forfeited"].any(axis=1)][:max_matches], np.array([0, *ends])
    batch = max(1, 100_000 // len(ends))
    for start in range(0, len(records), batch):
        points, rounds = map(np.array, zip(*span_points(pairing.series, records[start:][:batch], edges), strict=True))
        rounds = np.broadcast_to(rounds[:, None], points.shape).astype(float)
        terms = np.ones(points.shape), rounds > 0, points, rounds, points**2, points * rounds, rounds**2
        sums += np.stack(terms, axis=2).sum(axis=0)
    return sums


def _spans(sums: np.ndarray, weights: np.ndarray, ends: np.ndarray) -> list[RoundSpan]:
    """The ratio of points to rounds over all opponents, with the variance of a ratio from stratified samples."""
    matches, reaching, y, n, yy, yn, nn = sums.swapaxes(0, 1)
    rounds, starts = weights @ (n / matches), [0, *ends[:-1].tolist()]
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = weights @ (y / matches) / rounds
        residuals = (yy - 2 * ratio * yn + ratio**2 * nn - (y - ratio * n) ** 2 / matches).clip(0)
        # What is left of sums that cancel is rounding.
        residuals[residuals < 1e-12 * (yy + ratio**2 * nn)] = 0
        parts = np.where(reaching > 0, residuals / (matches * (matches - 1)) * (weights[:, None] / rounds) ** 2, 0)
        doubts = np.where(parts > 0, parts**2 / (matches - 1), 0).sum(axis=0)
    spans = []
    for index in np.flatnonzero(rounds):
        count, doubt = int(reaching[:, index].sum()), float(doubts[index])
        variance = float(parts[:, index].sum()) if count > 1 else math.nan
        net = Estimate(float(ratio[index]) + 0.0, variance, variance**2 / doubt if doubt > 0 else math.inf)
        reached = round(float(rounds[index] / weights.sum() / (ends[index] - starts[index])), 9)
        spans.append(RoundSpan(starts[index] + 1, int(ends[index]), net, count, reached))
    return spans


@kernel
def _fill_scores(states: list[MatchState], moves: Bytes, scores: Doubles) -> None:
    state = states[0]
    for index in range(moves.shape[1]):
        referee.settle(state, int(moves[0, index]), int(moves[1, index]))
        scores[0, index + 1], scores[1, index + 1] = state.my_score, state.their_score
