"""The Dynamite equilibrium, by backward induction over the points left.

Every number of points is solved, but only at the grid's stick nodes; "one stick fewer" is interpolated between them.
"""

import functools

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles
from throwdown.game.rules import Rules
from throwdown.search.small_matrix import solve_small
from throwdown.search.stage import (
    GRID_POTS,
    POINT_NODES,
    STICK_NODES,
    ValueGrid,
    pair_index,
    payoffs,
    stencil,
)
from throwdown.support.errors import InputError

MAX_POINTS = 20_000
MAX_STICKS = 1_000

# A pot grows with a chance of at most a third, so a few more than the grid keeps make its largest accurate.
_SOLVED_POTS = GRID_POTS + 4


def solve(rules: Rules) -> ValueGrid:
    """The equilibrium's values under any rules, for `fill_stage`. The record is shared: only read it."""
    require_solvable(rules)
    if rules.sticks == 0:
        return _solve(0, 0, False)
    return _solve(total_points(rules), rules.sticks, rules.pot)


def total_points(rules: Rules) -> int:
    """How many points the solved game is played for: 1999 under the Dynamite rules."""
    return min(rules.rounds, 2 * rules.target - 1) if rules.target else rules.rounds


def require_solvable(rules: Rules) -> None:
    if rules.sticks > MAX_STICKS:
        raise InputError(f"the Dynamite equilibrium is solved for at most {MAX_STICKS:,} sticks, not {rules.sticks:,}")
    if rules.sticks and total_points(rules) > MAX_POINTS:
        raise InputError(
            f"the Dynamite equilibrium is solved for at most {MAX_POINTS:,} points, not {total_points(rules):,}; "
            f"use a target of at most {MAX_POINTS // 2:,}, or at most {MAX_POINTS:,} rounds"
        )


# Never evicted, because compiled players hold a grid by its address.
@functools.cache
def _solve(points: int, sticks: int, pot_grows: bool) -> ValueGrid:
    grid = ValueGrid.new(points=_axis(points, POINT_NODES, 4), sticks=_axis(sticks, STICK_NODES, 1.8))
    if sticks:
        _induct(grid, pot_grows)
    return grid


def _axis(top: int, count: int, root: float) -> list[int]:
    """Whole numbers from 0 to at least `top`, evenly spaced in their `root`: dense where the value bends most."""
    nodes = [0, 1, 2, 3, 4]
    for remaining in range(count - len(nodes), 0, -1):
        here = nodes[-1] ** (1 / root)
        nodes.append(max(nodes[-1] + 1, round((here + (top ** (1 / root) - here) / remaining) ** root)))
    return nodes


def _induct(grid: ValueGrid, pot_grows: bool) -> None:
    pots = _SOLVED_POTS if pot_grows else 1
    square = STICK_NODES, STICK_NODES
    # Values at a pot of 1, for the last few numbers of points: as they are, and with one stick of mine fewer.
    kept, spent = np.zeros((pots + 1, *square)), np.zeros((pots + 1, *square))
    by_pot = np.zeros((pots + 1, *square))
    one_spent, both_spent = np.zeros(square), np.zeros(square)

    node, sticks = 1, grid.sticks
    for points in range(1, int(grid.points[-1]) + 1):
        # The last point's values stand in for a pot past the largest. Without a pot, that is where a draw leads.
        by_pot[pots] = by_pot[pots - 1]
        for pot in range(pots, 0, -1):
            stake = min(pot, points)
            after = (points - stake) % len(kept)
            _spend(sticks, by_pot[pot], one_spent)
            _spend(sticks, one_spent, both_spent)
            _solve_layer(stake, kept[after], spent[after], by_pot[pot], both_spent, by_pot[pot - 1])
        kept[points % len(kept)] = by_pot[0]
        _spend(sticks, by_pot[0], spent[points % len(kept)])
        if points == grid.points[node]:
            _store(by_pot[: min(pots, GRID_POTS)], grid, node)
            node += 1


@kernel
def _solve_layer(
    stake: int, kept: Doubles, spent: Doubles, drawn: Doubles, both_spent: Doubles, values: Doubles
) -> None:
    """Fill `values` for every pair of stick nodes, from the tables of the states that can follow."""
    for mine in range(STICK_NODES):
        for theirs in range(mine):
            rows = payoffs(
                stake,
                mine > 0,
                theirs > 0,
                kept[mine, theirs],
                spent[theirs, mine],
                -spent[mine, theirs],
                drawn[mine, theirs],
                both_spent[mine, theirs],
            )
            values[mine, theirs] = solve_small(rows)[0]
            values[theirs, mine] = -values[mine, theirs]


@kernel
def _spend(sticks: Doubles, values: Doubles, result: Doubles) -> None:
    """Take a stick from the side that picks the row, and transpose, so that doing it twice takes one from each."""
    for row in range(STICK_NODES):
        first, weights = stencil(sticks, max(sticks[row] - 1, 0.0))
        for column in range(STICK_NODES):
            total = 0.0
            for step in range(4):
                total += weights[step] * values[first + step, column]
            result[column, row] = total


@kernel
def _store(by_pot: Doubles, grid: ValueGrid, node: int) -> None:
    for pot in range(len(by_pot)):
        for mine in range(STICK_NODES):
            for theirs in range(mine):
                grid.values[pot, pair_index(mine, theirs), node] = by_pot[pot, mine, theirs]
