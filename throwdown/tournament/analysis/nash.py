"""Nash averaging (Balduzzi, Tuyls, Perolat and Graepel, "Re-evaluating evaluation", 2018).

A player's rating is its net against the hardest mix of opponents: the equilibrium of the game whose moves are the
players. Weak or repeated opponents add nothing to that mix.
"""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from throwdown.support.errors import InputError
from throwdown.tournament.analysis.results import Results, ResultsLike, load_results

CrossTable = Mapping[str, Mapping[str, float]]
"""Each player's mean net against each opponent."""

MAX_PLAYERS = 500
_TOLERANCE = 1e-10


@dataclass(frozen=True)
class NashAverages:
    ratings: dict[str, float]
    """Each player's net against the mix, best first. In a round robin the best is 0."""
    weights: dict[str, float]
    """Each opponent's share of the mix."""


def nash_averaging(results: ResultsLike | CrossTable) -> NashAverages:
    """From results or a cross-table. If its players are its opponents, the two sides of a pairing are averaged."""
    table, originals = (results, {}) if isinstance(results, Mapping) else _cross_table(load_results(results))
    players = [name for name in table if name not in originals]
    opponents = list({name: None for player in players for name in table[player] if name not in originals})
    has_no_diagonal = set(opponents) < set(players) and not any(name in table[name] for name in players)
    if is_round_robin := has_no_diagonal or set(opponents) == set(players):
        opponents = players
    nets = _matrix(table, players, opponents, is_round_robin)
    # Entropy would favour whoever is listed twice, so equal rows and columns count once.
    columns, column_of, repeats = np.unique(nets, axis=1, return_inverse=True, return_counts=True)
    mix = (_hardest_mix(np.unique(columns, axis=0)) / repeats)[column_of.ravel()]
    ratings = dict(zip(players, ((nets @ mix).round(9) + 0.0).tolist(), strict=True))
    weights = dict(zip(opponents, mix.tolist(), strict=True))
    for original in set(originals.values()):
        copies = [name for name in originals if originals[name] == original]
        ratings |= dict.fromkeys(copies, ratings[original])
        weights |= dict.fromkeys([original, *copies], weights[original] / (1 + len(copies)))
    return NashAverages(_best_first(ratings), _best_first(weights))


def _cross_table(results: Results) -> tuple[CrossTable, dict[str, str]]:
    """With the original of each entry that a tournament has twice: the copy's row differs only by luck."""
    table = {name: {each.opponent: float(each.nets.mean()) for each in row} for name, row in results.rows.items()}
    first_with: dict[str, str] = {}
    originals = {}
    for name in sorted(table) if results.kind == "tournament" else []:
        fingerprints = results.rows[name][0].fingerprints
        if fingerprints and first_with.setdefault(fingerprints[0], name) != name:
            originals[name] = first_with[fingerprints[0]]
    if len(originals) == len(table) - 1 and originals:
        table[min(table)][min(table)] = 0.0
    return table, originals


def _matrix(table: CrossTable, players: list[str], opponents: list[str], is_round_robin: bool) -> np.ndarray:
    if not opponents or max(len(players), len(opponents)) > MAX_PLAYERS:
        raise InputError(f"Nash averaging takes from 1 to {MAX_PLAYERS} players, and as many opponents")
    nets = np.zeros((len(players), len(opponents)))
    for row, player in enumerate(players):
        for column, opponent in enumerate(opponents):
            net = 0.0 if is_round_robin and row == column else table[player].get(opponent)
            if not isinstance(net, numbers.Real) or not math.isfinite(net):
                raise InputError(f'Nash averaging needs every pairing, and "{player}" has no net against "{opponent}"')
            nets[row, column] = net
    return nets / 2 - nets.T / 2 if is_round_robin else nets


def _best_first(values: dict[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: (-item[1], item[0])))


def _hardest_mix(nets: np.ndarray) -> np.ndarray:
    """Of the column player's equilibrium mixes, the one of greatest entropy."""
    from scipy.linalg import null_space
    from scipy.optimize import minimize

    nets = nets / (np.abs(nets).max() or 1)
    row_mix, mix, value = _interior_equilibrium(nets)
    shortfalls = value - nets @ mix
    used, binding = mix > row_mix @ nets - value, row_mix > shortfalls
    # Every other equilibrium lies along a direction that keeps the total, and the binding rows' payoffs.
    directions = null_space(np.vstack([nets[binding][:, used], np.ones(used.sum())]), rcond=_TOLERANCE)
    shares = mix[used]
    if directions.size:
        room = np.concatenate([shares, shortfalls[~binding]])
        slopes = np.vstack([directions, -nets[~binding][:, used] @ directions])

        def negative_entropy(step: np.ndarray) -> tuple[float, np.ndarray]:
            moved = (shares + directions @ step).clip(1e-300)
            return moved @ np.log(moved), np.log(moved) @ directions

        inside = {"type": "ineq", "fun": lambda step: room + slopes @ step, "jac": lambda step: slopes}
        start, options = np.zeros(directions.shape[1]), {"ftol": 1e-15, "maxiter": 1000}
        best = minimize(negative_entropy, start, jac=True, method="SLSQP", constraints=inside, options=options)
        shares = shares + directions @ best.x
    mix = np.zeros_like(mix)
    mix[used] = shares.clip(0)
    return mix / mix.sum()


def _interior_equilibrium(nets: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Both mixes and the value, such that each row and column is either played or strictly worse.

    It plays whatever any equilibrium plays. The variables are the two mixes, the value and the least margin.
    """
    from scipy.optimize import linprog

    rows, columns = nets.shape
    count, is_row = rows + columns, np.arange(rows + columns) < rows
    # What each row and column gains over the value, which is at most 0.
    gains = np.block([[np.zeros((rows, rows)), nets], [-nets.T, np.zeros((columns, columns))]])
    gains = np.column_stack([gains, np.where(is_row, -1.0, 1.0), np.zeros(count)])
    margins = gains + np.column_stack([-np.eye(count), np.zeros(count), np.ones(count)])
    solution = linprog(
        c=[0] * (count + 1) + [-1],
        A_ub=np.vstack([gains, margins]),
        b_ub=np.zeros(2 * count),
        A_eq=[[*is_row, 0, 0], [*~is_row, 0, 0]],
        b_eq=[1, 1],
        bounds=[(0, 1)] * count + [(-1, 1), (0, 1)],
        options={"primal_feasibility_tolerance": _TOLERANCE, "dual_feasibility_tolerance": _TOLERANCE},
    )
    if solution.x is None:
        raise InputError(f"found no equilibrium of this table: {solution.message}")
    return solution.x[:rows], solution.x[rows:count], solution.x[count]
