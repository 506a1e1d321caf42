"""Search in games where the players take turns. Every value is for the player who is to move."""

import math

from throwdown.search.tree import Action, Estimate, Position, Tree
from throwdown.support.errors import InputError


def maximin(tree: Tree[Position, Action], estimate: Estimate[Position]) -> float:
    """The best of the moves' worst outcomes, by looking at every leaf."""
    values = [-maximin(branch, estimate) for _, branch in tree.branches()]
    return max(values) if values else estimate(tree.position)


def alpha_beta(
    tree: Tree[Position, Action], estimate: Estimate[Position], alpha: float = -math.inf, beta: float = math.inf
) -> float:
    """`maximin`, without the branches that cannot matter. Outside `alpha` to `beta` it gives only a bound."""
    best = None
    for _, branch in tree.branches():
        value = -alpha_beta(branch, estimate, -beta, -alpha)
        if best is None or value > best:
            best, alpha = value, max(alpha, value)
            if alpha >= beta:
                break
    return estimate(tree.position) if best is None else best


def best_move(tree: Tree[Position, Action], estimate: Estimate[Position]) -> tuple[Action, float]:
    """The first move whose worst outcome is best, and its value."""
    best = None
    for move, branch in tree.branches():
        value = -alpha_beta(branch, estimate, beta=math.inf if best is None else -best[1])
        if best is None or value > best[1]:
            best = move, value
    if best is None:
        raise InputError("there is no move to choose: the game is over, or the depth is 0")
    return best
