"""The table of a round robin, finished or not."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from throwdown.support.numbers import SCORE_DECIMALS
from throwdown.tournament.results.pairing import (
    DRAW_POINTS,
    RATE_DECIMALS,
    WIN_POINTS,
    Pairing,
    Rows,
    by_seat,
    move_shares,
)
from throwdown.tournament.results.statistics import (
    Estimate,
    Figures,
    as_json,
    average,
    mean_interval,
    ranked,
    sum_interval,
    total,
)
from throwdown.tournament.results.storage.settings import RANKINGS

_FIGURES = (
    *("rank", "player", "author", "points", "won", "drawn", "lost", "forfeits", "score", "rounds_won", "difference"),
    *("population_return", "exploitability", "invalid_moves", "sticks_as_water", "average"),
)


@dataclass
class Standing:
    """One player's row in the table of a round robin."""

    player: str
    """Its name."""
    author: str
    points: Estimate
    """League points: 3 for a match won, and 1 for a draw."""
    score: Estimate
    """Its own points, over all its matches."""
    rounds_won: Estimate
    difference: Estimate
    """Its own score less its opponents', over all its matches."""
    won: int
    drawn: int
    lost: int
    forfeits: int
    forfeit_reason: str | None
    """One of the reasons, if it forfeited."""
    nets: dict[str, Estimate] = field(repr=False)
    """Its row of the cross-table: its mean utility against each opponent, which under `payoffs` is its own score."""
    population_return: Estimate
    """Its mean utility over its opponents."""
    exploitability: Estimate | None
    """None unless the game is zero-sum."""
    average: Estimate
    """What ranks it: the ranking's figure a match, averaged over the opponents that it has met.

    Under an `end_chance`, a score or rounds won count a round instead.
    """
    rank: int = 0
    """Its place, from 1."""
    invalid_moves: int = 0
    """Those that did not end their match."""
    sticks_as_water: int = 0
    move_shares: dict[str, float] = field(default_factory=dict)
    """How often it chose each move."""
    by_seat: Figures = field(default_factory=dict, repr=False)

    def figures(self) -> Figures:
        chosen = {f"chose_{move}": share for move, share in self.move_shares.items()}
        return {key: getattr(self, key) for key in _FIGURES} | self.by_seat | chosen

    def to_json(self) -> dict[str, Any]:
        return as_json(self.figures())


class Tally(NamedTuple):
    """What one pairing adds to its player's standing."""

    utilities: np.ndarray
    mean: Estimate
    points: Estimate
    score: Estimate
    rounds_won: Estimate
    difference: Estimate
    averages: dict[str, Estimate]
    """For each way of ranking."""
    counts: np.ndarray
    """Matches won, drawn and forfeited, invalid moves, and sticks as water; then how often it chose each move."""

    @classmethod
    def of(cls, pairing: Pairing) -> "Tally | None":
        """None before its first match."""
        if not len(utilities := pairing.utilities):
            return None
        won, drawn = pairing.won, pairing.drawn
        sums = WIN_POINTS * won + DRAW_POINTS * drawn, pairing.own("score"), pairing.rounds_won, pairing.nets
        counted = won, drawn, *map(pairing.own, ("forfeited", "invalid_moves", "sticks_as_water", "chosen"))
        points, score, rounds_won, difference = map(sum_interval, sums)
        counts = np.column_stack(counted).sum(axis=0, dtype=np.int64)
        samples = sums[0], pairing.comparable(sums[1]), pairing.comparable(sums[2])
        averages = dict(zip(RANKINGS, map(mean_interval, samples), strict=True))
        return cls(utilities, mean_interval(utilities), points, score, rounds_won, difference, averages, counts)


def rank(rows: Rows, ranking: str, tally: Callable[[Pairing], Tally | None] = Tally.of) -> list[Standing]:
    """Best first. Ties go by difference; players level on that too share a rank, in the order of their names."""
    standings = (_standing(rows[name], ranking, tally) for name in sorted(rows))
    return [replace(each, rank=place) for place, each in ranked(standings, lambda each: merit(vars(each)))]


def merit(figures: Figures) -> tuple[bool, float, float]:
    """By means, so that in an unfinished tournament nobody leads by having played more."""
    played = matches_played(figures)
    means = figures["average"].value, figures["difference"].value / (played or 1)
    return played > 0, round(means[0], RATE_DECIMALS - 2), round(means[1], RATE_DECIMALS - 2)


def matches_played(figures: Figures) -> float:
    return figures["won"] + figures["drawn"] + figures["lost"]


def _standing(row: Sequence[Pairing], ranking: str, tally: Callable[[Pairing], Tally | None]) -> Standing:
    player, rules = row[0].series.participants[row[0].seat], row[0].series.rules
    by_opponent = {pairing.opponent: found for pairing in row if (found := tally(pairing))}
    tallies = by_opponent.values()
    counts = sum((each.counts for each in tallies), np.zeros(5 + len(rules.move_names), np.int64))
    won, drawn, forfeits, invalid_moves, sticks_as_water = counts[:5].tolist()
    reasons = (pairing.series.first_fault(pairing.seat) for pairing in row)
    return Standing(
        player=player.name,
        author=player.author,
        points=total(each.points for each in tallies),
        score=_total_score(each.score for each in tallies),
        rounds_won=total(each.rounds_won for each in tallies),
        difference=_total_score(each.difference for each in tallies),
        won=won,
        drawn=drawn,
        lost=sum(len(each.utilities) for each in tallies) - won - drawn,
        forfeits=forfeits,
        forfeit_reason=next(filter(None, reasons), None) if forfeits else None,
        nets={opponent: each.mean for opponent, each in by_opponent.items()},
        population_return=average(each.mean for each in tallies) if tallies else Estimate(0.0),
        exploitability=_exploitability([each.utilities for each in tallies]) if rules.is_zero_sum and tallies else None,
        average=average(each.averages[ranking] for each in tallies) if tallies else Estimate(0.0),
        invalid_moves=invalid_moves,
        sticks_as_water=sticks_as_water,
        move_shares=move_shares(counts[5:], rules.move_names),
        by_seat=by_seat(row),
    )


def _total_score(scores: Iterable[Estimate]) -> Estimate:
    """Rounded, so that a true tie stays one where payoffs are fractions."""
    estimate = total(scores)
    return replace(estimate, value=round(estimate.value, SCORE_DECIMALS) + 0.0)


def _exploitability(by_opponent: Sequence[np.ndarray]) -> Estimate:
    """Each half of the matches scores the opponent that the other half picks.

    Luck can make them pick one that is harmless, so it is at least any loss that is beyond doubt.
    """
    matches = min(map(len, by_opponent))
    nets = np.array([each[:matches] for each in by_opponent])
    if matches == 1:
        return Estimate(float(nets.min())).times(-1)
    early, late = np.array_split(nets, 2, axis=1)
    held_out = [scoring[picking.sum(axis=1).argmin()] for picking, scoring in ((early, late), (late, early))]
    loss = mean_interval(np.concatenate(held_out)).times(-1)
    proven = [-net.value for net in map(mean_interval, by_opponent) if net.is_surely_below(-loss.value)]
    # The halves are not independent, but their mean varies no more than one of them does.
    return Estimate(max([loss.value, *proven]) + 0.0, 2 * loss.variance, loss.freedom)
