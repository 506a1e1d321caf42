"""Choosing a column by searching the game tree."""

from collections.abc import Iterator

from throwdown.search.connect_four.board import Board
from throwdown.search.maximin import best_move
from throwdown.search.tree import Tree
from throwdown.support.errors import InputError, require_range

WIN = 100
MAX_DEPTH = 10


def successors(board: Board) -> Iterator[tuple[int, Board]]:
    for column in board.open_columns:
        yield column, board.drop(column)


def plain_estimate(board: Board) -> int:
    """For the player to move, who cannot be the one with four in a line."""
    return -WIN if board.lost else 0


def require_depth(depth: int) -> None:
    require_range("the depth", depth, 1, MAX_DEPTH)


def best_column(board: Board, depth: int) -> tuple[int, int]:
    """The best column for the player to move, looking `depth` moves ahead, and its value: 100, 0 or -100."""
    require_depth(depth)
    if not board.open_columns:
        raise InputError("the game is already over, so there is no move to choose")
    # The estimate cannot tell a quick win from a slow one. Deepening a move at a time finds the quickest win,
    # and in a lost position keeps the move that holds out longest.
    for reach in range(1, depth + 1):
        move, value = best_move(Tree(board, successors, reach), plain_estimate)
        if value > -WIN:
            column = move
        if value != 0:
            break
    return column, int(value)
