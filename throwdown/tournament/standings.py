"""The table of a round robin."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from throwdown.tournament.intervals import Estimate, average, mean_interval, sum_interval, total
from throwdown.tournament.series import SCORE_DECIMALS, Series

RANKINGS = {"league": "points", "score": "score", "rounds": "rounds_won"}
"""The field of a `Standing` that each way of ranking reads."""


@dataclass
class Standing:
    player: str
    author: str
    points: Estimate
    score: Estimate
    rounds_won: Estimate
    difference: Estimate
    """Its own score less its opponents', over all its matches."""
    won: int
    drawn: int
    lost: int
    forfeits: int
    forfeit_reason: str | None
    """One of the reasons, if it forfeited."""
    nets: dict[str, Estimate]
    """Its row of the cross-table: the mean net against each opponent."""
    population_return: Estimate
    exploitability: Estimate
    rank: int = 0
    invalid_moves: int = 0
    """Those that did not end their match."""
    sticks_as_water: int = 0

    def to_json(self) -> dict[str, Any]:
        return {
            "rank": self.rank,
            "player": self.player,
            "author": self.author,
            **self.points.to_json("points"),
            "won": self.won,
            "drawn": self.drawn,
            "lost": self.lost,
            "forfeits": self.forfeits,
            **self.score.to_json("score"),
            **self.rounds_won.to_json("rounds_won"),
            **self.difference.to_json("difference"),
            **self.population_return.to_json("population_return"),
            **self.exploitability.to_json("exploitability"),
            "invalid_moves": self.invalid_moves,
            "sticks_as_water": self.sticks_as_water,
        }


def rank(all_series: Iterable[Series], ranking: str) -> list[Standing]:
    """Best first. Ties go by difference; players level on that too share a rank, in the order of their names."""
    seats: dict[str, list[tuple[Series, int]]] = defaultdict(list)
    for series in all_series:
        for seat, name in enumerate(series.names):
            seats[name].append((series, seat))

    def merit(standing: Standing) -> tuple[float, float]:
        return getattr(standing, RANKINGS[ranking]).value, standing.difference.value

    standings = sorted((_standing(seats[name]) for name in sorted(seats)), key=merit, reverse=True)
    ranks: dict[tuple[float, float], int] = {}
    for place, standing in enumerate(standings, 1):
        standing.rank = ranks.setdefault(merit(standing), place)
    return standings


def _standing(seats: list[tuple[Series, int]]) -> Standing:
    series, seat = seats[0]
    entrant, matches = series.entrants[seat], len(series)
    sides = {series.names[1 - seat]: series.side(seat) for series, seat in seats}
    nets = {opponent: mean_interval(side.net) for opponent, side in sides.items()}
    won = sum(int(side.won.sum()) for side in sides.values())
    drawn = sum(int(side.drawn.sum()) for side in sides.values())
    return Standing(
        player=entrant.name,
        author=entrant.author,
        points=total(sum_interval(side.points) for side in sides.values()),
        score=_total_score(side.score for side in sides.values()),
        rounds_won=total(sum_interval(side.rounds_won) for side in sides.values()),
        difference=_total_score(side.net for side in sides.values()),
        won=won,
        drawn=drawn,
        lost=matches * len(sides) - won - drawn,
        forfeits=sum(int(side.forfeited.sum()) for side in sides.values()),
        forfeit_reason=next(filter(None, (series.first_fault(seat) for series, seat in seats)), None),
        nets=nets,
        population_return=average(nets.values()),
        exploitability=_exploitability(np.array([side.net for side in sides.values()])),
        invalid_moves=sum(int(side.invalid_moves.sum()) for side in sides.values()),
        sticks_as_water=sum(int(side.sticks_as_water.sum()) for side in sides.values()),
    )


def _total_score(scores: Iterable[np.ndarray]) -> Estimate:
    """Rounded, so that a true tie stays one where payoffs are fractions."""
    estimate = total(map(sum_interval, scores))
    return replace(estimate, value=round(estimate.value, SCORE_DECIMALS) + 0.0)


def _exploitability(nets: np.ndarray) -> Estimate:
    """From one row of nets an opponent. Each half of the matches scores the opponent that the other half picks."""
    if nets.shape[1] == 1:
        return Estimate(float(nets.min())).times(-1)
    early, late = np.array_split(nets, 2, axis=1)
    held_out = [scoring[picking.sum(axis=1).argmin()] for picking, scoring in ((early, late), (late, early))]
    loss = mean_interval(np.concatenate(held_out)).times(-1)
    # The halves are not independent, but their mean varies no more than one of them does.
    return Estimate(loss.value, 2 * loss.variance, loss.freedom)
