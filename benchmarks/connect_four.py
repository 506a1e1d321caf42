"""Alpha-beta against plain maximin, in Connect Four at depth 6."""

import timeit
from functools import partial

from throwdown.search.connect_four.board import parse_board
from throwdown.search.connect_four.search import best_column, plain_estimate, successors
from throwdown.search.maximin import maximin
from throwdown.search.tree import Tree

DEPTH = 6

for moves in ("", "4453", "44536", "44443566"):
    board = parse_board(moves)
    pruned = timeit.timeit(partial(best_column, board, DEPTH), number=1)
    plain = timeit.timeit(partial(maximin, Tree(board, successors, DEPTH), plain_estimate), number=1)
    print(f"after {moves or 'no moves'}: {pruned * 1000:.1f} ms, {plain / pruned:.0f}x plain maximin")
