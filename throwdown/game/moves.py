"""The five moves, and how a round can end."""

from collections.abc import Iterable
from enum import IntEnum

from throwdown.support.errors import InputError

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


def parse_moves(letters: str) -> list[Move]:
    """`"RPs"` as rock, paper, scissors."""
    if strangers := [letter for letter in letters if letter.upper() not in tuple(LETTERS)]:
        raise InputError(f'"{strangers[0]}" is not a move; use the letters {LETTERS}')
    return [MOVES[LETTERS.index(letter.upper())] for letter in letters]


def spell_moves(moves: Iterable[int]) -> str:
    return "".join(LETTERS[move] for move in moves)
