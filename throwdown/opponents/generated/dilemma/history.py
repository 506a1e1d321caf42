"""A match as cooperations and defections, whichever way round the game lists its moves."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Record

COOPERATE, DEFECT = 0, 1
MAX_WINDOW = 60


class JointHistory(Record):
    rounds: int
    mine: int
    """A bit for each of my latest moves, the newest lowest. Rounds before the first count as cooperation."""
    theirs: int
    my_defections: int
    their_defections: int
    my_payoff: float
    """For the last round, scaled so that the game's worst payoff is 0 and its best 1."""
    payoffs: Annotated[Doubles, 2, 2]
    """The game's table on that scale."""


@kernel
def add_round(history: JointHistory, mine: int, theirs: int) -> None:
    history.rounds += 1
    history.mine, history.theirs = (
        latest(2 * history.mine + mine, MAX_WINDOW),
        latest(2 * history.theirs + theirs, MAX_WINDOW),
    )
    history.my_defections += mine
    history.their_defections += theirs
    history.my_payoff = history.payoffs[mine, theirs]


@kernel
def latest(moves: int, count: int) -> int:
    """The newest `count` of these moves, as a number. With a count of 1, it is the last move."""
    return moves & ((1 << count) - 1)


@kernel
def defections(moves: int, window: int) -> int:
    """How many of the newest `window` moves were defections."""
    count, left = 0, latest(moves, window)
    while left:
        count, left = count + 1, left & (left - 1)
    return count
