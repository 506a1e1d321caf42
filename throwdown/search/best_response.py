"""How good a solved grid is: what the best opponent makes of it, over every state with nothing interpolated."""

from dataclasses import dataclass

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles
from throwdown.game.rules import Rules
from throwdown.search.equilibrium import total_points
from throwdown.search.small_matrix import Matrix, secured, solve_small
from throwdown.search.stage import STICK_NODES, ValueGrid, payoffs, state_value, stencil

# The tables that are kept for each state. All are from the side that plays by the grid.
_PROMISED, _EARNED, _DRIFT, _WORST_DRIFT = range(4)


@dataclass(frozen=True)
class GridErrors:
    """Points a match, from the opening position.

    The drift is the expected sum, along a match, of how far each round's own value falls short of the value
    that the grid promised for it a round earlier. A loss guard's bound is loose by that much.
    """

    best_response_gain: float
    drift: float
    """When we play the equilibrium, against the opponent who makes it largest."""
    worst_drift: float
    """When both sides play to make it largest, and the pot stays within the largest that was measured."""


def measure_errors(grid: ValueGrid, rules: Rules, largest_pot: int = 12) -> GridErrors:
    """Backward induction over points, both sides' sticks and pots: 245 million states at full size."""
    pots = largest_pot if rules.pot else 1
    shape = pots + 1, 4, rules.sticks + 1, rules.sticks + 1
    by_points, by_pot = np.zeros(shape), np.zeros(shape)
    to_all_sticks, at_nodes = _interpolation_matrix(grid, rules.sticks), np.zeros((STICK_NODES, STICK_NODES))
    for points in range(1, total_points(rules) + 1):
        # The last point's tables stand in for a pot past the largest. Without a pot, that is where a draw leads.
        by_pot[pots] = by_pot[pots - 1]
        for pot in range(pots + 1 if rules.pot else 1, 0, -1):
            _fill_node_values(grid, points, pot, at_nodes)
            by_pot[pot - 1, _PROMISED] = to_all_sticks @ at_nodes @ to_all_sticks.T
        for pot in range(pots, 0, -1):
            stake = min(pot, points)
            decided = by_points[(points - stake) % len(by_points)]
            _step_back(stake, decided, by_pot[pot], by_pot[pot - 1], rules.pot and pot == pots)
        by_points[points % len(by_points)] = by_pot[0]
    opening = by_pot[0, :, -1, -1]
    return GridErrors(*(-float(opening[table]) for table in (_EARNED, _DRIFT, _WORST_DRIFT)))


def _interpolation_matrix(grid: ValueGrid, sticks: int) -> Doubles:
    """Interpolating one axis at a time gives what `state_value` does, at a hundredth of the cost."""
    matrix = np.zeros((sticks + 1, STICK_NODES))
    for count in range(sticks + 1):
        first, weights = stencil(grid.sticks, count)
        matrix[count, first : first + 4] = weights
    return matrix


@kernel
def _fill_node_values(grid: ValueGrid, points: int, pot: int, values: Doubles) -> None:
    for mine in range(STICK_NODES):
        for theirs in range(mine):
            value = state_value(grid, points, int(grid.sticks[mine]), int(grid.sticks[theirs]), pot)
            values[mine, theirs], values[theirs, mine] = value, -value


@kernel
def _step_back(stake: int, decided: Doubles, drawn: Doubles, now: Doubles, last_pot: bool) -> None:
    """Fill the tables of one pot and number of points, from those after a decided round and after a draw."""
    for mine in range(now.shape[1]):
        for theirs in range(now.shape[2]):
            value, mix = solve_small(_round(stake, decided, drawn, _PROMISED, mine, theirs))
            gap = value - now[_PROMISED, mine, theirs]
            now[_EARNED, mine, theirs] = secured(mix, _round(stake, decided, drawn, _EARNED, mine, theirs))
            now[_DRIFT, mine, theirs] = gap + secured(mix, _round(0, decided, drawn, _DRIFT, mine, theirs))
            rows = _round(0, decided, decided if last_pot else drawn, _WORST_DRIFT, mine, theirs)
            now[_WORST_DRIFT, mine, theirs] = gap + min(min(rows[0]), min(rows[1]), min(rows[2]))


@kernel
def _round(stake: int, decided: Doubles, drawn: Doubles, table: int, mine: int, theirs: int) -> Matrix:
    my_spent, their_spent = max(mine - 1, 0), max(theirs - 1, 0)
    return payoffs(
        stake,
        mine > 0,
        theirs > 0,
        decided[table, mine, theirs],
        decided[table, my_spent, theirs],
        decided[table, mine, their_spent],
        drawn[table, mine, theirs],
        drawn[table, my_spent, their_spent],
    )
