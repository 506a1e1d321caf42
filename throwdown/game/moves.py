"""The moves of rock-paper-scissors and Dynamite, how a round can end, and which of two moves cooperates."""

from enum import IntEnum
from typing import Any

LETTERS = "RPSDW"


class Move(IntEnum):
    """A move of rock-paper-scissors or Dynamite. It is also its number, as an action."""

    ROCK = 0
    PAPER = 1
    SCISSORS = 2
    DYNAMITE = 3
    WATERBOMB = 4

    @property
    def letter(self) -> str:
        return LETTERS[self]

    @property
    def counter(self) -> "Move":
        """A move that beats this one; for a classic move, the classic one."""
        return (Move.PAPER, Move.SCISSORS, Move.ROCK, Move.WATERBOMB, Move.ROCK)[self]


class Outcome(IntEnum):
    """Who scored more in a round, as one player sees it."""

    LOSE = -1
    DRAW = 0
    WIN = 1


MOVES = tuple(Move)


def cooperative_move(payoffs: Any) -> int:
    """Which of a game's two moves is to cooperate: the one that pays more when both play it.

    Between equals, it is the one that gives the other player more.
    """
    return int((payoffs[1][1], payoffs[0][1]) > (payoffs[0][0], payoffs[1][0]))
