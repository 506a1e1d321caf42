import pytest
from hypothesis import given
from hypothesis import strategies as st

from throwdown.game.referee import PAPER, ROCK, SCISSORS, outcome_of
from throwdown.search.maximin import alpha_beta, best_move, maximin
from throwdown.search.simultaneous import expected_values, matrix_game, solve_matrix
from throwdown.search.tree import Tree
from throwdown.support.errors import InputError

# A position is a number, which ends the game, or the list of the positions that follow it.
GAMES = st.recursive(st.integers(-9, 9), lambda games: st.lists(games, min_size=1, max_size=4), max_leaves=60)


def listed(position):
    return enumerate(position) if isinstance(position, list) else ()


def number_or_length(position):
    return len(position) if isinstance(position, list) else position


@given(GAMES, st.integers(0, 6))
def test_alpha_beta_agrees_with_maximin(game, depth):
    tree = Tree(game, listed, depth)
    assert alpha_beta(tree, number_or_length) == maximin(tree, number_or_length)


def test_the_best_move_has_the_best_worst_outcome_and_pruned_leaves_are_not_looked_at():
    seen = []
    tree = Tree([[3, 12, 8], [2, 4, 6], [14, 5, 2]], listed, 2)
    assert best_move(tree, lambda leaf: seen.append(leaf) or leaf) == (0, 3)
    assert seen == [3, 12, 8, 2, 14, 5, 2]


def test_an_endless_game_is_cut_at_the_depth():
    assert maximin(Tree(0, lambda count: [("on", count + 1)], 4), float) == 4


@pytest.mark.parametrize("tree", [Tree(5, listed, 3), Tree([1, 2], listed, 0)])
def test_asking_for_a_move_where_there_is_none(tree):
    with pytest.raises(InputError, match="no move"):
        best_move(tree, number_or_length)


def test_a_matrix_that_is_not_square():
    value, mix = solve_matrix([[2, -1, 5], [-1, 1, 5]])
    assert (value, *mix) == pytest.approx((1 / 5, 2 / 5, 3 / 5))


def pennies(score):
    """I gain 2 if both show heads, 1 if both show tails, and lose 1 otherwise."""
    return [(pair, score + gain) for pair, gain in {"HH": 2, "HT": -1, "TH": -1, "TT": 1}.items()]


def test_matrix_games_add_up_over_rounds():
    value, mix = matrix_game(Tree(0, pennies, 2), float)
    assert value == pytest.approx(2 / 5)
    assert mix == pytest.approx({"H": 2 / 5, "T": 3 / 5})


def test_expectation_gives_up_a_round_to_set_up_a_larger_one():
    def rounds(position):
        _, stake, score = position
        pairs = [(mine, theirs) for mine in range(3) for theirs in range(3)]
        return [(pair, (pair[0], 10 * stake, score + stake * outcome_of(*pair))) for pair in pairs]

    def model(position):
        """Predictable only at first and after my scissors."""
        return {ROCK: 1} if position[0] in (None, SCISSORS) else dict.fromkeys(range(3), 1 / 3)

    def values(depth):
        return expected_values(Tree((None, 1, 0), rounds, depth), lambda position: position[2], model)

    assert values(1) == {ROCK: 0, PAPER: 1, SCISSORS: -1}
    assert values(2) == pytest.approx({ROCK: 0, PAPER: 1, SCISSORS: 9})
