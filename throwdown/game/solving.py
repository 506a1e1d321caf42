"""What compiled players know of a table before the match: its equilibrium, and its moves as points."""

import functools
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from throwdown.compiled.records import Doubles
from throwdown.game.payoffs import Game

HEIGHT = 0.75**0.5
_CLASSIC_POINTS = np.array([[[1, -0.5, -0.5], [0, HEIGHT, -HEIGHT]]])


def solve_matrix(payoffs: ArrayLike) -> tuple[float, Doubles]:
    """The value of a zero-sum game to the player who picks a row, and a mix of rows that secures it."""
    matrix = np.asarray(payoffs, float)
    rows, columns = matrix.shape
    # SciPy takes longer to load than a match takes to play, so the commonest answers are tried first.
    if np.ptp(matrix.mean(0)) + np.ptp(matrix.mean(1)) <= 1e-12 * np.abs(matrix).max():
        return round(float(matrix.mean()), 12), np.full(rows, 1 / rows)
    if (floor := matrix.min(1)).max() == matrix.max(0).min():
        return float(floor.max()), (floor == floor.max()) / np.sum(floor == floor.max())
    from scipy.optimize import linprog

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
    mix = solution[:-1].clip(0)
    return float(solution[-1]), mix / mix.sum()


@functools.lru_cache(maxsize=64)
def solved(game: Game, noise: float = 0.0) -> dict[str, Any]:
    """The fields of a `MatchState` that take solving. They are shared: only read them.

    A safe mix holds the other seat to the least that it can be held to, which in a zero-sum game is the equilibrium.
    `value` is what a round is fairly worth to the other seat: the game's value, or where both can gain, the most that
    symmetric play gives each.
    """
    value, safe_mix = _holding_down(game, noise)
    their_safe_mix = safe_mix if game.is_symmetric else _holding_down(game.mirrored, noise)[1]
    shared = np.max(np.add(game.payoffs, np.transpose(game.mirrored.payoffs))) / 2
    if game.is_symmetric:
        # My slips alone may hand the other seat more than that.
        value = max(shared, value) if noise and not game.is_zero_sum else shared
    elif not game.is_zero_sum:
        value = shared
    points, turns = (_CLASSIC_POINTS, np.ones(1)) if game.has_classic_moves else _planes(game)
    mixes = {"safe_mix": safe_mix, "their_safe_mix": their_safe_mix}
    return {"value": float(value), "planes": len(turns), "turns": turns, "points": points, **mixes}


def _holding_down(game: Game, noise: float) -> tuple[float, Doubles]:
    """The most that the other seat can get a round, if I choose my moves by the mix that makes that least."""
    theirs = np.transpose(game.mirrored.in_units)
    mine_thrown, theirs_thrown = ((1 - noise) * np.eye(count) + noise / count for count in theirs.shape)
    # The guard books the moves that are thrown. Only in a zero-sum game can it take the luck out of those.
    loss, mix = solve_matrix(-mine_thrown @ (theirs @ theirs_thrown.T if game.is_zero_sum else theirs))
    return -loss * game.scale, mix


def _planes(game: Game) -> tuple[Doubles, Doubles]:
    """Each move as a point of length 1, by plane, axis and move; and how far the table turns each plane.

    The points are as far from each other as can be. A table maps a guess to each move's lead against it, and that map
    is a quarter turn and a stretch in each of some planes. Rock-paper-scissors has one, and its moves form a triangle.
    """
    size, table = game.size, np.array(game.padded_payoffs)[: game.size, : game.size] / game.scale
    centre = np.eye(size) - 1 / size
    stretches, vectors = np.linalg.eigh(0.5j * centre @ (table - table.T) @ centre)
    stretches, vectors = stretches[stretches > 1e-9], vectors.T[stretches > 1e-9]
    axes = np.sqrt(2) * np.stack([vectors.real, vectors.imag], 1).reshape(-1, size)
    # What the table does not turn makes the remaining planes.
    lengths, rest = np.linalg.eigh(centre - axes.T @ axes)
    axes = np.vstack([axes, rest.T[lengths > 0.5], np.zeros((1 - size % 2, size))])
    turns = np.pad(stretches, (0, size // 2 - len(stretches)))
    return axes.reshape(-1, 2, size) * np.sqrt(size / (size - 1)), turns / (
        np.sqrt(2 * turns @ turns / (size - 1)) or 1
    )
