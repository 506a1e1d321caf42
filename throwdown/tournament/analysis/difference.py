"""The difference between two players, or two sets of runs, with the luck that they share taken out."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from throwdown.support.errors import InputError
from throwdown.tournament.analysis.results import Pairing, Results, ResultsLike, load_results, require_same_rules
from throwdown.tournament.intervals import Estimate, average, mean_interval, total

Row = dict[str, Pairing]
"""One player's pairings, by opponent."""


@dataclass(frozen=True)
class Difference:
    first: tuple[str, ...]
    second: tuple[str, ...]
    """The players on each side: one, or the runs of several seeds."""
    net: Estimate
    """The first side's population return less the second's, over the opponents that all of them met."""
    opponents: dict[str, Estimate]
    over: str
    """What the interval is taken over: `matches`, or with several players on a side, `runs`."""
    paired: bool
    """Whether the sides share their seeds: those of the matches, or those that the runs trained with."""

    def to_json(self) -> dict[str, Any]:
        return {
            "first": self.first,
            "second": self.second,
            "difference": self.net.value,
            "ci95": self.net.ci95,
            "over": self.over,
            "paired": self.paired,
            "opponents": {name: {"difference": net.value, "ci95": net.ci95} for name, net in self.opponents.items()},
        }


def paired_difference(first: ResultsLike, second: ResultsLike, results: ResultsLike | None = None) -> Difference:
    """`first` less `second`. Each is an evaluation, a list of evaluations of several runs, or a stored evaluation.

    With `results`, they are names in those results; the name of a `--seeds` folder stands for its runs.
    """
    if results is None:
        sides = _evaluated(load_results(first), load_results(second))
    else:
        results = load_results(results)
        sides = _named(results, first), _named(results, second)
    firsts, seconds = ([{pairing.opponent: pairing for pairing in row} for row in side] for side in sides)
    opponents = [name for name in firsts[0] if all(name in row for row in firsts + seconds)]
    if not opponents:
        raise InputError("the two sides have no opponent in common, so there is nothing to compare them on")
    weights = [firsts[0][name].weight for name in opponents]
    names = tuple(row[0].player for row in sides[0]), tuple(row[0].player for row in sides[1])

    if len(firsts) == len(seconds) == 1:
        pairs = {name: (firsts[0][name], seconds[0][name]) for name in opponents}
        by_opponent = {name: _over_matches(*pair) for name, pair in pairs.items()}
        paired = all(_share_seeds(*pair) for pair in pairs.values())
        return Difference(*names, average(by_opponent.values(), weights), by_opponent, "matches", paired)

    first_seeds, second_seeds = (list(map(_training_seed, side)) for side in names)
    each_once = all(first_seeds) and len(set(first_seeds)) == len(first_seeds)
    if paired := each_once and sorted(first_seeds) == sorted(second_seeds):
        seconds = [seconds[second_seeds.index(seed)] for seed in first_seeds]
    by_opponent = {name: _over_runs(firsts, seconds, [name], [1.0], paired) for name in opponents}
    return Difference(*names, _over_runs(firsts, seconds, opponents, weights, paired), by_opponent, "runs", paired)


def _evaluated(first: Results, second: Results) -> tuple[list[list[Pairing]], list[list[Pairing]]]:
    if "tournament" in (first.kind, second.kind):
        raise InputError("a tournament has many players; name two of them, and give the tournament as the results")
    require_same_rules(first.rules, second.rules)
    return list(first.rows.values()), list(second.rows.values())


def _named(results: Results, name: object) -> list[list[Pairing]]:
    if not isinstance(name, str | os.PathLike):
        raise InputError("with `results`, give the two players by name")
    name = str(name).rstrip("/")
    runs = [row for player, row in results.rows.items() if re.fullmatch(rf"{re.escape(name)}/seed-\d+", player)]
    return runs if runs and name not in results.rows else [results.row(name)]


def _share_seeds(first: Pairing, second: Pairing) -> bool:
    return first.first_seed == second.first_seed and len(first.nets) == len(second.nets)


def _over_matches(first: Pairing, second: Pairing) -> Estimate:
    if _share_seeds(first, second):
        return mean_interval(first.nets - second.nets)
    return total([mean_interval(first.nets), mean_interval(second.nets).times(-1)])


def _training_seed(name: str) -> str:
    return found[1] if (found := re.search(r"(?:^|/)seed-(\d+)(?::|$)", name)) else ""


def _over_runs(
    firsts: list[Row], seconds: list[Row], opponents: Sequence[str], weights: Sequence[float], paired: bool
) -> Estimate:
    first, second = (
        [average((mean_interval(row[name].nets) for name in opponents), weights) for row in rows]
        for rows in (firsts, seconds)
    )
    if paired:
        return mean_interval([one.value - other.value for one, other in zip(first, second, strict=True)])
    one, other = (runs[0] if len(runs) == 1 else mean_interval([run.value for run in runs]) for runs in (first, second))
    return total([one, other.times(-1)])
