"""The equilibrium of a game without sticks, by linear program."""

import functools

import numpy as np

from throwdown.compiled.records import Doubles
from throwdown.game.payoffs import Game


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
    # SciPy takes longer to load than a match takes to play, and most games never get here.
    from scipy.optimize import linprog

    # Maximise the worst payoff, which is the last variable.
    solution = linprog(
        c=[0] * count + [-1],
        A_ub=np.column_stack([-payoffs.T / largest, np.ones(count)]),
        b_ub=np.zeros(count),
        A_eq=[[1] * count + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * count + [(-1, 1)],
        options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
    )
    mix = solution.x[:count].clip(0)
    return mix / mix.sum()


def _thrown_chances(game: Game, noise: float) -> Doubles:
    count = len(game.names)
    return (1 - noise) * np.eye(count) + noise / count
