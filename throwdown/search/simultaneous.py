"""Search in games where both players move at once. A move is a pair, (mine, theirs), and every value is mine."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from throwdown.search.tree import Action, Estimate, Position, Tree

Reply = TypeVar("Reply")
Model = Callable[[Position], Mapping[Reply, float]]
"""The chance of each of the opponent's moves in a position."""


def solve_matrix(payoffs: ArrayLike) -> tuple[float, NDArray[np.float64]]:
    """The value of a zero-sum game to the player who picks a row, and a mix of rows that secures it."""
    from scipy.optimize import linprog  # slow to import, and expectation nodes do without it

    matrix = np.asarray(payoffs, float)
    rows, columns = matrix.shape
    # The unknowns are the mix and then the value, which no column may hold the mix below.
    solution = linprog(
        c=[0] * rows + [-1],
        A_ub=np.column_stack([-matrix.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    ).x
    return float(solution[-1]), solution[:-1]


def matrix_game(
    tree: Tree[Position, tuple[Action, Reply]], estimate: Estimate[Position]
) -> tuple[float, dict[Action, float]]:
    """The value against a perfect opponent, and the mix that secures it. A leaf's mix is empty."""
    rows: dict[Action, dict[Reply, float]] = {}
    for (mine, theirs), branch in tree.branches():
        rows.setdefault(mine, {})[theirs] = matrix_game(branch, estimate)[0]
    if not rows:
        return estimate(tree.position), {}
    replies = next(iter(rows.values()))
    value, mix = solve_matrix([[row[theirs] for theirs in replies] for row in rows.values()])
    return value, dict(zip(rows, mix.tolist(), strict=True))


def expected_values(
    tree: Tree[Position, tuple[Action, Reply]], estimate: Estimate[Position], model: Model[Position, Reply]
) -> dict[Action, float]:
    """What each of my moves is worth against the model, if I play my best afterwards. A leaf has none."""
    chances = model(tree.position)
    values: dict[Action, float] = {}
    for (mine, theirs), branch in tree.branches():
        if chance := chances.get(theirs):
            later = expected_values(branch, estimate, model) if branch.depth else None
            value = max(later.values()) if later else estimate(branch.position)
            values[mine] = values.get(mine, 0.0) + chance * value
    return values
