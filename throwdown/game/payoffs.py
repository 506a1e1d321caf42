"""A game as data: its moves, and what each scores against each."""

import functools
import string
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from throwdown.game.moves import MOVES, Move
from throwdown.game.referee import outcome_of
from throwdown.support.errors import InputError, unknown

PayoffTable = tuple[tuple[float, ...], ...]

# An exported player knows its game by comparing its own copy of the table, at this size, with the referee's.
PADDED_SIZE = 16
DILEMMA_SPAN = 5
"""From the worst payoff of the standard prisoner's dilemma to its best."""


class NamedMove(int):
    """A move of a game from a file. Like a `Move`, it is its number in the game."""

    name: str
    letter: str
    value: int
    game: "Game"

    @property
    def counter(self) -> Move:
        """The other seat's move that does best against this one."""
        other = self.game.mirrored
        return other.moves[other.best_replies(self)[0]]

    def __repr__(self) -> str:
        return f"<{self.name}: {self.value}>"


@dataclass(frozen=True)
class Game:
    """A game as one seat sees it. It is symmetric if the other seat sees the same."""

    names: tuple[str, ...]
    payoffs: PayoffTable
    """My move by theirs: what the round is worth to me."""
    has_dynamite: bool = False
    """Whether the fourth move uses up a stick."""
    other: tuple[tuple[str, ...], PayoffTable] | None = None
    """The other seat's names and payoffs, by its own move and then mine; None in a symmetric game."""

    def __post_init__(self) -> None:
        if self.other == (self.names, self.payoffs):
            vars(self).update(other=None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.names, self.payoffs, self.has_dynamite, self.other)

    @property
    def is_symmetric(self) -> bool:
        return self.other is None

    @functools.cached_property
    def mirrored(self) -> "Game":
        """The game as the other seat sees it."""
        return self if self.other is None else Game(*self.other, self.has_dynamite, (self.names, self.payoffs))

    @property
    def size(self) -> int:
        """The most moves that either seat has."""
        return max(len(self.names), len(self.mirrored.names))

    @functools.cached_property
    def has_classic_moves(self) -> bool:
        """Whether it is rock-paper-scissors or Dynamite, which the bank and other contests' formats are tied to."""
        return self in (CLASSIC, DYNAMITE)

    @functools.cached_property
    def is_zero_sum(self) -> bool:
        """Whether what one player gains, the other always loses."""
        return self.payoffs == tuple(zip(*([-payoff for payoff in row] for row in self.mirrored.payoffs), strict=True))

    @functools.cached_property
    def scale(self) -> float:
        """The table's own unit. Measured in it, a game times ten is the same game.

        In a zero-sum game it is the median win, and in any other a fifth of the span from the worst payoff to the
        best. So it is 1 in rock-paper-scissors and in the standard dilemma, for which the defaults are tuned.
        """
        cells = [payoff for row in self.payoffs + self.mirrored.payoffs for payoff in row]
        if self.is_zero_sum:
            return float(np.median([payoff for payoff in cells if payoff > 0] or [1]))
        return (max(cells) - min(cells)) / DILEMMA_SPAN or 1.0

    @functools.cached_property
    def in_units(self) -> PayoffTable:
        """The table over its scale. It is rounded, so that every multiple of a table gives the very same one."""
        return tuple(tuple(round(payoff / self.scale, 9) for payoff in row) for row in self.payoffs)

    @functools.cached_property
    def letters(self) -> str:
        """One for each move: the first in its name that is still free. Q is kept for quitting."""
        free, letters = list(string.ascii_uppercase.replace("Q", "")), {}
        # A name that is a single letter goes first, so that it never means another move.
        for name in sorted(self.names, key=lambda name: name.upper() not in free):
            letters[name] = next(letter for letter in (*name.upper(), *free) if letter in free)
            free.remove(letters[name])
        return "".join(map(letters.__getitem__, self.names))

    @functools.cached_property
    def moves(self) -> tuple[Move, ...]:
        if self.has_classic_moves:
            return MOVES[: len(self.names)]
        moves: list[Any] = [NamedMove(number) for number in range(len(self.names))]
        for move, name, letter in zip(moves, self.names, self.letters, strict=True):
            # Capitals would turn ß into SS, which names no move.
            move.name = name.upper() if name.upper().lower() == name else name
            move.letter, move.value, move.game = letter, int(move), self
        return tuple(moves)

    @functools.cached_property
    def padded_payoffs(self) -> PayoffTable:
        """The table, filled out with zeros to a square of at least `PADDED_SIZE`."""
        size = max(PADDED_SIZE, self.size)
        rows = [*self.payoffs, *[()] * (size - len(self.payoffs))]
        return tuple((*row, *[0] * (size - len(row))) for row in rows)

    def best_replies(self, move: int) -> list[int]:
        """The moves that score most against this one of the other seat's."""
        column = [row[move] for row in self.payoffs]
        return [reply for reply, payoff in enumerate(column) if payoff == max(column)]

    def move(self, name: str) -> Move:
        """The move with this name or letter, in any case."""
        wanted = name.strip().lower()
        for spellings in (self.names, tuple(self.letters.lower())):
            if wanted in spellings:
                return self.moves[spellings.index(wanted)]
        raise unknown("move", name, self.names)

    def parse_moves(self, letters: str) -> list[Move]:
        """`"RPs"` as rock, paper, scissors."""
        if others := [letter for letter in letters if letter.upper() not in tuple(self.letters)]:
            raise InputError(f'"{others[0]}" is not a move; use the letters {self.letters}')
        return [self.move(letter) for letter in letters]

    def spell_moves(self, moves: Iterable[int]) -> str:
        return "".join(self.letters[move] for move in moves)


def _first_moves(count: int, has_dynamite: bool) -> Game:
    payoffs = tuple(tuple(outcome_of(mine, theirs) for theirs in range(count)) for mine in range(count))
    return Game(tuple(move.name.lower() for move in MOVES[:count]), payoffs, has_dynamite)


CLASSIC, DYNAMITE = _first_moves(3, has_dynamite=False), _first_moves(5, has_dynamite=True)
