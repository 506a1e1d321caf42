"""The equilibrium of a 3x3 zero-sum game, in closed form.

Every matrix game has a solution that is the equaliser of one of its square submatrices (Shapley and Snow, 1950),
so it is enough to try one move, all three, and each pair. Exported agents carry this file's text.
"""

from throwdown.compiled.jit import kernel

Triple = tuple[float, float, float]
Matrix = tuple[Triple, Triple, Triple]


@kernel
def solve_small(rows: Matrix) -> tuple[float, Triple]:
    """The value of the game to the player who picks a row, and a mix of rows that secures it."""
    first, second, third = rows
    columns = opposite(rows)
    value, mix = min(first), (1.0, 0.0, 0.0)
    if min(second) > value:
        value, mix = min(second), (0.0, 1.0, 0.0)
    if min(third) > value:
        value, mix = min(third), (0.0, 0.0, 1.0)
    if value >= -max(min(columns[0]), min(columns[1]), min(columns[2])):
        return value, mix

    full = _equaliser(columns)
    if min(full) > 0 and min(_equaliser(rows)) > 0:
        return secured(full, rows), full

    blend, share = _best_blend(first, second)
    if blend > value:
        value, mix = blend, (share, 1 - share, 0.0)
    blend, share = _best_blend(first, third)
    if blend > value:
        value, mix = blend, (share, 0.0, 1 - share)
    blend, share = _best_blend(second, third)
    if blend > value:
        value, mix = blend, (0.0, share, 1 - share)
    return value, mix


@kernel
def opposite(rows: Matrix) -> Matrix:
    """The same game from the other player's side."""
    first, second, third = rows
    return (
        (-first[0], -second[0], -third[0]),
        (-first[1], -second[1], -third[1]),
        (-first[2], -second[2], -third[2]),
    )


@kernel
def secured(mix: Triple, rows: Matrix) -> float:
    """What a mix of rows earns against the best reply to it."""
    first, second, third = rows
    return min(
        mix[0] * first[0] + mix[1] * second[0] + mix[2] * third[0],
        mix[0] * first[1] + mix[1] * second[1] + mix[2] * third[1],
        mix[0] * first[2] + mix[1] * second[2] + mix[2] * third[2],
    )


@kernel
def _equaliser(rows: Matrix) -> Triple:
    """The weights on the columns under which all rows pay the same; zeros if there are none."""
    first, second, third = rows
    u = first[0] - second[0], first[1] - second[1], first[2] - second[2]
    v = first[0] - third[0], first[1] - third[1], first[2] - third[2]
    cross = u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]
    total = cross[0] + cross[1] + cross[2]
    if total == 0:
        return 0.0, 0.0, 0.0
    return cross[0] / total, cross[1] / total, cross[2] / total


@kernel
def _best_blend(one: Triple, other: Triple) -> tuple[float, float]:
    """The most that a blend of two rows secures, and the share of the first in it."""
    lead = one[0] - other[0], one[1] - other[1], one[2] - other[2]
    best, best_share = min(other), 0.0
    for left, right in ((0, 1), (0, 2), (1, 2)):
        # The best share is where a column that rises with it crosses one that falls.
        if lead[left] * lead[right] < 0:
            share = (other[right] - other[left]) / (lead[left] - lead[right])
            blend = min(other[0] + share * lead[0], other[1] + share * lead[1], other[2] + share * lead[2])
            if 0 < share < 1 and blend > best:
                best, best_share = blend, share
    return best, best_share
