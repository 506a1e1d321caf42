"""The board and the rules. Columns count from 1."""

from typing import NamedTuple

from throwdown.support.errors import InputError

COLUMNS, ROWS = 7, 6

# Discs are bits, column by column from the bottom. A spare bit on each column keeps lines from wrapping round.
_HEIGHT = ROWS + 1
_DIRECTIONS = (1, _HEIGHT - 1, _HEIGHT, _HEIGHT + 1)
# The plain estimate ties most moves, and then the most central is best.
_CENTRE_FIRST = (4, 3, 5, 2, 6, 1, 7)
_COLUMN_NAMES = {str(column): column for column in _CENTRE_FIRST}


def _cell(column: int, row: int) -> int:
    return 1 << ((column - 1) * _HEIGHT + row)


def _has_four(discs: int) -> bool:
    for step in _DIRECTIONS:
        pairs = discs & (discs >> step)
        if pairs & (pairs >> 2 * step):
            return True
    return False


class Board(NamedTuple):
    mine: int = 0
    """The discs of the player who is to move."""
    theirs: int = 0

    @property
    def lost(self) -> bool:
        """Whether the last move made four in a line."""
        return _has_four(self.theirs)

    @property
    def open_columns(self) -> list[int]:
        """None, once the game is over."""
        discs = self.mine | self.theirs
        return [] if self.lost else [column for column in _CENTRE_FIRST if not discs & _cell(column, ROWS - 1)]

    def drop(self, column: int) -> "Board":
        """The board after a move that is known to be legal."""
        discs = self.mine | self.theirs
        return Board(self.theirs, self.mine | ((discs + _cell(column, 0)) & ~discs))

    def play(self, move: str) -> "Board":
        """The board after a move as a user wrote it."""
        if move not in _COLUMN_NAMES:
            raise InputError(f'"{move[:20]}" is not a column; use 1 to {COLUMNS}')
        if not self.open_columns:
            raise InputError("the game is already over")
        if _COLUMN_NAMES[move] not in self.open_columns:
            raise InputError(f"column {move} is full")
        return self.drop(_COLUMN_NAMES[move])

    def __str__(self) -> str:
        """X moves first."""
        crosses, noughts = self if self.mine.bit_count() == self.theirs.bit_count() else self[::-1]
        columns = range(1, COLUMNS + 1)
        rows = [[_cell(column, row) for column in columns] for row in reversed(range(ROWS))]
        marks = [["X" if crosses & cell else "O" if noughts & cell else "." for cell in row] for row in rows]
        return "\n".join(" ".join(map(str, line)) for line in (*marks, columns))


def parse_board(moves: str) -> Board:
    """The board after moves such as `4453`; spaces and commas between them are ignored."""
    board = Board()
    for number, move in enumerate("".join(moves.replace(",", " ").split()), 1):
        try:
            board = board.play(move)
        except InputError as error:
            raise InputError(f"move {number}: {error}") from error
    return board
