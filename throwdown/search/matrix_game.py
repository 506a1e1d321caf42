"""Solving a matrix game by linear program, and so the equilibrium of any game without sticks."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from throwdown.compiled.records import Doubles
from throwdown.game.payoffs import Game


def solve_matrix(payoffs: ArrayLike) -> tuple[float, Doubles]:
    """The value of a zero-sum game to the player who picks a row, and a mix of rows that secures it."""
    # SciPy takes longer to load than a match takes to play, and most games never get here.
    from scipy.optimize import linprog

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
        options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
    ).x
    return float(solution[-1]), solution[:-1]


def noisy_payoffs(game: Game, noise: float) -> Doubles:
    """The expected points of the move that I choose against the move that they really throw."""
    return _thrown_chances(game, noise) @ np.array(game.payoffs, np.float64)


@functools.lru_cache(maxsize=64)
def equilibrium_mix(game: Game, noise: float = 0.0) -> Doubles:
    """A mix to choose moves by that no choice of the opponent's beats. The array is shared: only read it."""
    payoffs = noisy_payoffs(game, noise) @ _thrown_chances(game, noise).T
    count, largest = len(payoffs), np.abs(payoffs).max()
    if np.abs(payoffs.sum(0)).max() <= 1e-12 * max(largest, 1):
        return np.full(count, 1 / count)
    mix = solve_matrix(payoffs / largest)[1].clip(0)
    return mix / mix.sum()


def _thrown_chances(game: Game, noise: float) -> Doubles:
    count = len(game.names)
    return (1 - noise) * np.eye(count) + noise / count
