"""Connect Four, the reference game for the search."""

from throwdown.search.connect_four.board import COLUMNS, ROWS, Board, parse_board
from throwdown.search.connect_four.search import MAX_DEPTH, WIN, best_column, plain_estimate, require_depth, successors

__all__ = [
    "COLUMNS",
    "MAX_DEPTH",
    "ROWS",
    "WIN",
    "Board",
    "best_column",
    "parse_board",
    "plain_estimate",
    "require_depth",
    "successors",
]
