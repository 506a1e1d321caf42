"""The moves of rock-paper-scissors and Dynamite, and how a round can end."""

from enum import IntEnum

LETTERS = "RPSDW"


class Move(IntEnum):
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
    LOSE = -1
    DRAW = 0
    WIN = 1


MOVES = tuple(Move)
