"""One round of Dynamite as a 3x3 matrix game, priced from a solved grid.

A state is (points left, my sticks, their sticks, pot). Its value is the point difference that I can secure over
the points left. Exported agents carry this file's text, so it holds only what play needs.
"""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats, Record
from throwdown.game.referee import MatchState
from throwdown.search.small_matrix import Matrix, opposite, solve_small

# Kinds of move. A classic one is uniform over rock, paper and scissors.
CLASSIC_KIND, DYNAMITE_KIND, WATER_KIND = range(3)

GRID_POTS = 7
POINT_NODES = 60
STICK_NODES = 36
STICK_PAIRS = STICK_NODES * (STICK_NODES - 1) // 2

# The first of four neighbouring nodes, and their weights.
Stencil = tuple[int, tuple[float, float, float, float]]


class ValueGrid(Record):
    """The values of states at the nodes of a grid. Between nodes they are interpolated by cubics."""

    points: Annotated[Doubles, POINT_NODES]
    sticks: Annotated[Doubles, STICK_NODES]
    # By pot, `pair_index` and points left. Swapping the sticks negates a value, so only the richer side's is kept.
    values: Annotated[Floats, GRID_POTS, STICK_PAIRS, POINT_NODES]


class Stage(Record):
    """A round's game. Every payoff is the round's points plus the value of the state that follows."""

    # My kind by their kind. Dynamite without a stick pays what a waterbomb does.
    payoff: Annotated[Doubles, 3, 3]
    # When two classic moves meet and I lose, draw, win.
    classic: Annotated[Doubles, 3]
    value: float
    mix: Annotated[Doubles, 3]
    their_mix: Annotated[Doubles, 3]


@kernel
def fill_stage(grid: ValueGrid, match: MatchState, stage: Stage) -> None:
    """Price the coming round, and solve it."""
    points, mine, theirs = points_left(match), match.my_sticks, match.their_sticks
    stake = min(match.pot, points)
    my_spent, their_spent = max(mine - 1, 0), max(theirs - 1, 0)
    # Without a pot, a draw uses up its round's point.
    drawn_points, drawn_pot = (points, match.pot + 1) if match.pot_grows else (points - 1, 1)

    kept = state_value(grid, points - stake, mine, theirs, 1)
    drawn = state_value(grid, drawn_points, mine, theirs, drawn_pot)
    rows = payoffs(
        stake,
        mine > 0,
        theirs > 0,
        kept,
        state_value(grid, points - stake, my_spent, theirs, 1),
        state_value(grid, points - stake, mine, their_spent, 1),
        drawn,
        state_value(grid, drawn_points, my_spent, their_spent, drawn_pot),
    )
    stage.value, mix = solve_small(rows)
    their_mix = solve_small(opposite(rows))[1]
    stage.classic[0], stage.classic[1], stage.classic[2] = kept - stake, drawn, kept + stake
    for kind in range(3):
        stage.mix[kind], stage.their_mix[kind] = mix[kind], their_mix[kind]
        for their_kind in range(3):
            stage.payoff[kind, their_kind] = rows[kind][their_kind]
    if mine == 0:
        _count_dynamite_as_water(stage.mix)
    if theirs == 0:
        _count_dynamite_as_water(stage.their_mix)


@kernel
def points_left(match: MatchState) -> int:
    """The points still to play for, the pot included. Whoever takes most of 2 * target - 1 reaches the target."""
    points = match.rounds - match.played + match.pot - 1
    if match.target > 0:
        points = min(points, 2 * match.target - 1 - int(match.my_score + match.their_score))
    return max(points, 1)


@kernel
def payoffs(
    stake: int,
    i_am_armed: bool,
    they_are_armed: bool,
    kept: float,
    i_spent: float,
    they_spent: float,
    drawn: float,
    both_spent: float,
) -> Matrix:
    """A round's matrix, from the values of the five states that can follow it; the last two follow a draw."""
    even, won, lost = (2 * kept + drawn) / 3, kept + stake, kept - stake
    if they_are_armed:
        classic = even, they_spent - stake, won
        dynamite = i_spent + stake, both_spent, i_spent - stake
        water = lost, they_spent + stake, drawn
    else:
        classic = even, won, won
        dynamite = i_spent + stake, i_spent - stake, i_spent - stake
        water = lost, drawn, drawn
    return classic, dynamite if i_am_armed else water, water


@kernel
def state_value(grid: ValueGrid, points: int, mine: int, theirs: int, pot: int) -> float:
    if mine == theirs:
        return 0.0
    place = stencil(grid.points, float(points)), stencil(grid.sticks, float(mine)), stencil(grid.sticks, float(theirs))
    stake = max(min(pot, points), 1)
    if stake <= GRID_POTS:
        return _interpolate(grid, stake, place)
    # Larger pots are rare, and the value is close to linear in them.
    last = _interpolate(grid, GRID_POTS, place)
    return last + (stake - GRID_POTS) * (last - _interpolate(grid, GRID_POTS - 1, place))


@kernel
def stencil(nodes: Doubles, at: float) -> Stencil:
    """Lagrange's weights for the cubic through the four nodes around a place."""
    first, last = 0, len(nodes) - 4
    while first < last:
        middle = (first + last) // 2
        if nodes[middle + 2] < at:
            first = middle + 1
        else:
            last = middle
    a, b, c, d = at - nodes[first], at - nodes[first + 1], at - nodes[first + 2], at - nodes[first + 3]
    return first, (
        b * c * d / ((b - a) * (c - a) * (d - a)),
        a * c * d / ((a - b) * (c - b) * (d - b)),
        a * b * d / ((a - c) * (b - c) * (d - c)),
        a * b * c / ((a - d) * (b - d) * (c - d)),
    )


@kernel
def pair_index(richer: int, poorer: int) -> int:
    """Where the grid keeps a pair of stick nodes."""
    return richer * (richer - 1) // 2 + poorer


@kernel
def _interpolate(grid: ValueGrid, pot: int, place: tuple[Stencil, Stencil, Stencil]) -> float:
    (first_point, point_weights), (my_first, my_weights), (their_first, their_weights) = place
    total = 0.0
    for my_step in range(4):
        for their_step in range(4):
            mine, theirs = my_first + my_step, their_first + their_step
            weight = my_weights[my_step] * their_weights[their_step]
            if mine != theirs and weight != 0:
                pair = pair_index(max(mine, theirs), min(mine, theirs))
                value = 0.0
                for step in range(4):
                    value += point_weights[step] * grid.values[pot - 1, pair, first_point + step]
                total += weight * value if mine > theirs else -weight * value
    return total


@kernel
def _count_dynamite_as_water(mix: Doubles) -> None:
    mix[WATER_KIND] += mix[DYNAMITE_KIND]
    mix[DYNAMITE_KIND] = 0.0
