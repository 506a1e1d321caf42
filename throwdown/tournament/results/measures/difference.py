"""The difference between two players, or two sets of runs, with the luck that they share taken out."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from throwdown.support.errors import InputError
from throwdown.tournament.results.measures.by_round import span_points
from throwdown.tournament.results.pairing import Pairing, Rows
from throwdown.tournament.results.seed_folders import by_folder, over_seeds, training_seed
from throwdown.tournament.results.statistics import Estimate, average, mean_interval, total

RoundRange = tuple[int, int]
"""Rounds as in a slice: `(0, 50)` is the first fifty."""


@dataclass(frozen=True, repr=False)
class Difference:
    """How much better one side did than the other."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    """The players on each side: one, or the runs of several seeds."""
    net: Estimate
    """The first side's population return less the second's, over the opponents that all of them met."""
    opponents: dict[str, Estimate] = field(repr=False)
    """The difference against each opponent."""
    over: str
    """What the interval is taken over: `matches`, or with several players on a side, `runs`."""
    paired: bool
    """Whether the sides share their seeds: those of the matches, or those that the runs trained with."""
    rounds: RoundRange | None = None
    """The rounds whose points count, if not the whole match's."""
    per: str = "match"
    """`round` under an `end_chance`."""

    def __repr__(self) -> str:
        first, second = (", ".join(by_folder(side)) for side in (self.first, self.second))
        return self.describe(first, second)

    def describe(self, first: str, second: str, spec: str = "") -> str:
        """The verdict in two lines, with these names for the sides. `spec` formats the figure."""
        if self.net.ci95 is None:
            verdict = "there are too few matches for an interval"
        elif abs(self.net.value) > self.net.ci95:
            verdict = f"{first if self.net.value > 0 else second} is ahead"
        else:
            verdict = "no clear difference"
        span = f"a {self.per}"
        if self.rounds:
            span = f"{span + ' ' if self.per == 'round' else ''}in rounds {self.rounds[0] + 1} to {self.rounds[1]}"
        over = "matches" if self.over == "matches" else f"{len(self.first)} and {len(self.second)} runs"
        return (
            f"{first} less {second}: {self.net:{spec}} {span}; {verdict}\n"
            f"± is a 95% interval over {over}, {'paired by seed' if self.paired else 'which share no seeds'}"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "first": self.first,
            "second": self.second,
            "difference": self.net.value,
            "ci95": self.net.ci95,
            "over": self.over,
            "paired": self.paired,
            "rounds": self.rounds,
            "per": self.per,
            "opponents": {name: {"difference": net.value, "ci95": net.ci95} for name, net in self.opponents.items()},
        }


def difference_of(first: Rows, second: Rows, rounds: RoundRange | None = None) -> Difference:
    """The first rows' players less the second's, over whole matches or a range of their rounds."""
    rows, split = [*first.values(), *second.values()], len(first)
    names = tuple(first), tuple(second)
    rules = rows[0][0].series.rules
    rounds = None if rounds is None else checked_range(rounds, rules.rounds)
    met = _common_opponents(rows)
    shares = [pairings[0].series.participants[1 - pairings[0].seat].weight for pairings in met.values()]
    # By opponent and row.
    weights = np.array([[not each.is_own_seed for each in pairings] for pairings in met.values()]) * np.c_[shares]
    samples = {name: [_utilities(pairing, rounds) for pairing in pairings] for name, pairings in met.items()}

    if len(rows) == 2:
        shared = {
            name: np.array_equal(one.records["seed"], other.records["seed"]) for name, (one, other) in met.items()
        }
        by_opponent = {name: _over_matches(one, other, shared[name]) for name, (one, other) in samples.items()}
        net = average(by_opponent.values(), weights.min(axis=1).tolist() if weights.all(axis=1).any() else shares)
        return Difference(*names, net, by_opponent, "matches", all(shared.values()), rounds, rules.per)

    first_seeds, second_seeds = (list(map(training_seed, side)) for side in names)
    each_once = all(first_seeds) and len(set(first_seeds)) == len(first_seeds)
    paired = each_once and sorted(first_seeds) == sorted(second_seeds)

    def over_runs(runs: Sequence[Estimate]) -> Estimate:
        if paired:
            others = dict(zip(second_seeds, runs[split:], strict=True))
            return mean_interval([run.value - others[seed].value for seed, run in zip(first_seeds, runs, strict=False)])
        return total([over_seeds(runs[:split]), over_seeds(runs[split:]).times(-1)])

    means = {name: list(map(mean_interval, runs)) for name, runs in samples.items()}
    returns = list(map(average, zip(*means.values(), strict=True), weights.T.tolist()))
    by_opponent = {name: over_runs(runs) for name, runs in means.items()}
    return Difference(*names, over_runs(returns), by_opponent, "runs", paired, rounds, rules.per)


def checked_range(rounds: Sequence[int], last: int) -> RoundRange:
    """The range, cut off at the last round."""
    if np.shape(rounds) == (2,):
        rounds = 0 if rounds[0] is None else rounds[0], last if rounds[1] is None else rounds[1]
    if np.shape(rounds) != (2,) or np.asarray(rounds).dtype.kind not in "iu":
        raise InputError(f"a range of rounds is two whole numbers, as in (0, 50) for the first fifty, not {rounds}")
    if not 0 <= rounds[0] < min(rounds[1], last):
        raise InputError(f"that range of rounds holds none of a match's {last:,}")
    return int(rounds[0]), int(min(rounds[1], last))


def _common_opponents(rows: Sequence[Sequence[Pairing]]) -> dict[str, list[Pairing]]:
    """Each opponent that every row met, with each row's pairing. It is known by its fingerprint, not its name alone."""
    exact = [{(each.opponent, each.fingerprints[1]): each for each in row} for row in rows]
    # One of a name that the first row lacks may be the same opponent, renamed.
    renamed = [{key[1]: each for key, each in row.items() if key not in exact[0]} for row in exact]
    met, namesakes = {}, []
    for key, pairing in exact[0].items():
        found = [row.get(key) or others.pop(key[1], None) for row, others in zip(exact, renamed, strict=True)]
        if all(found):
            met[pairing.opponent] = [each for each in found if each]
        elif all(any(name == key[0] for name, _ in row) for row in exact):
            namesakes.append(f'"{pairing.opponent}"')
    remark = f"what they met under the name {', '.join(namesakes[:5])} is not known to be the same" * bool(namesakes)
    if not met:
        raise InputError(f"the two sides have no opponent in common: {remark or 'nothing compares them'}")
    if remark:
        logging.getLogger("throwdown").warning(f"Left out, since {remark}.")
    return met


def _utilities(pairing: Pairing, rounds: RoundRange | None) -> np.ndarray:
    if rounds is None:
        return pairing.utilities
    spans = span_points(pairing.series, pairing.records, np.array(rounds))
    points, played = np.transpose([(points[pairing.seat, 0], played[0]) for points, played in spans])
    return pairing.comparable(points, played)


def _over_matches(first: np.ndarray, second: np.ndarray, paired: bool) -> Estimate:
    return mean_interval(first - second) if paired else total([mean_interval(first), mean_interval(second).times(-1)])
