import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.classic.connect_four.connect_four import raw_env

from tests.cli.running import throwdown
from throwdown.search.connect_four.board import Board, parse_board
from throwdown.search.connect_four.search import best_column, plain_estimate, successors
from throwdown.search.maximin import alpha_beta, best_move, maximin
from throwdown.search.tree import Tree

DRAWN_GAME = "121212" "343434" "565656" "212121" "434343" "777777" "656565"  # fmt: skip


@st.composite
def unfinished_boards(draw):
    board = Board()
    for _ in range(draw(st.integers(0, 36))):
        if columns := [column for column, after in successors(board) if after.open_columns]:
            board = board.drop(draw(st.sampled_from(columns)))
    return board


def winning_columns(board):
    return [column for column, after in successors(board) if after.lost]


@settings(max_examples=50)
@given(unfinished_boards(), st.integers(1, 4))
def test_alpha_beta_agrees_with_maximin(board, depth):
    tree = Tree(board, successors, depth)
    column, value = best_move(tree, plain_estimate)
    assert maximin(tree, plain_estimate) == alpha_beta(tree, plain_estimate) == value
    assert best_column(board, depth)[1] == value
    assert -maximin(Tree(board.drop(column), successors, depth - 1), plain_estimate) == value


@given(unfinished_boards(), st.integers(2, 5))
def test_it_wins_in_one_or_else_avoids_losing_in_one_where_it_can(board, depth):
    column, value = best_column(board, depth)
    safe = [column for column, after in successors(board) if not winning_columns(after)]
    if winning_columns(board):
        assert (column in winning_columns(board), value) == (True, 100)
    elif safe:
        assert column in safe
    else:
        assert value == -100


@pytest.mark.parametrize(
    ("moves", "depth", "columns", "value"),
    [
        ("171727", 2, {7}, 0),  # a block
        ("171716", 6, {1}, 100),  # a win in one
        ("4433", 3, {2, 5}, 100),  # three in a row, open at both ends
        ("4433", 2, {4}, 0),  # the same, beyond the depth
        ("44335", 2, {4}, -100),
    ],
)
def test_known_positions(moves, depth, columns, value):
    answer = throwdown("connect-four", "--moves", moves, "--depth", depth, "--json").json
    assert answer["column"] in columns
    assert answer["value"] == value


def test_it_beats_a_random_player_under_pettingzoos_referee():
    rng, referee, wins = random.Random(0), raw_env(), 0
    for game in range(100):
        referee.reset()
        board, me = Board(), f"player_{game % 2}"
        while not any(referee.terminations.values()):
            mask = referee.observe(referee.agent_selection)["action_mask"]
            assert sorted(board.open_columns) == [index + 1 for index in range(7) if mask[index]]
            column = best_column(board, 4)[0] if referee.agent_selection == me else rng.choice(board.open_columns)
            referee.step(column - 1)
            board = board.drop(column)
        assert not board.open_columns
        assert board.lost == any(referee.rewards.values())
        wins += referee.rewards[me] == 1
    assert wins >= 95


def test_a_board_is_drawn_with_the_first_player_as_x():
    assert str(parse_board("4, 4 5")).splitlines()[-3:] == [". . . O . . .", ". . . X X . .", "1 2 3 4 5 6 7"]


def test_a_full_board_is_a_draw():
    board = parse_board(DRAWN_GAME)
    assert (board.open_columns, board.lost) == ([], False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--moves", "4444444"], "move 7: column 4 is full"),
        (["--moves", "1212121"], "already over"),
        (["--moves", "12121213"], "move 8: the game is already over"),
        (["--moves", DRAWN_GAME], "already over"),
        (["--moves", "48"], '"8" is not a column'),
        (["--moves", "4x"], '"x" is not a column'),
        (["--depth", "40"], "from 1 to 10"),
        (["--depth", "0", "--moves", "4"], "from 1 to 10"),
    ],
)
def test_bad_input(arguments, message):
    ran = throwdown("connect-four", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


@pytest.mark.parametrize(
    ("typed", "depth", "ending"),
    [("1 nine 1 1 2 7 7 7 6 6 6", 4, "I win."), ("1 1 1 1", 1, "You win."), ("4 Q", 2, "Game abandoned.")],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_playing_it(monkeypatch, typed, depth, ending, encoding):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.replace(" ", "\r\n").encode(encoding))))
    ran = throwdown("connect-four", "--depth", depth)
    assert (ran.code, ran.out.splitlines()[-1]) == (0, ending)
    assert ("is not a column" in ran.err) == ("nine" in typed)
