"""Search in games where both players move at once. A move is a pair, (mine, theirs), and every value is mine."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from throwdown.game.solving import solve_matrix
from throwdown.search.tree import Action, Estimate, Position, Tree

Reply = TypeVar("Reply")
Model = Callable[[Position], Mapping[Reply, float]]
"""The chance of each of the opponent's moves in a position."""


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
