"""`throwdown connect-four`"""

from typing import Annotated

from typer import Option

from throwdown.cli import options
from throwdown.cli.printing import note, print_json, say
from throwdown.cli.typed import QUIT_WORDS, read_line
from throwdown.search.connect_four.board import COLUMNS, Board, parse_board
from throwdown.search.connect_four.search import MAX_DEPTH, best_column, require_depth
from throwdown.support.errors import InputError


def command(
    moves: Annotated[
        str | None,
        Option(metavar="COLUMNS", help="Do not play: print the best column after these moves, such as 4453."),
    ] = None,
    depth: Annotated[int, Option(metavar="N", help=f"Moves to look ahead, from 1 to {MAX_DEPTH}.")] = 6,
    as_json: options.Json = False,
) -> None:
    """Play Connect Four against the game-tree search, or ask it for a move. Columns count from 1.

    A value of 100 is a forced win for the player to move, -100 a forced loss, and 0 neither within the depth.
    """
    require_depth(depth)
    if moves is None and not as_json:
        _play(depth)
        return
    column, value = best_column(parse_board(moves or ""), depth)
    if as_json:
        print_json({"column": column, "value": value})
    else:
        say(f"column {column}, value {value}")


def _play(depth: int) -> None:
    board, my_turn = Board(), False
    while board.open_columns:
        if my_turn:
            column, _ = best_column(board, depth)
            say(f"I play {column}.")
            board = board.drop(column)
        elif answered := _ask(board):
            board = answered
        else:
            say("Game abandoned.")
            return
        my_turn = not my_turn
    say(str(board))
    say("A draw." if not board.lost else "You win." if my_turn else "I win.")


def _ask(board: Board) -> Board | None:
    """The board after the user's move, or None if they leave."""
    say(str(board))
    while True:
        line = read_line(f"You are X. Your column (1 to {COLUMNS}, or q to quit)? ")
        if line is None or line in QUIT_WORDS:
            return None
        try:
            return board.play(line)
        except InputError as error:
            note(str(error))
