"""The general bots in games from a file. The expected moves are worked out from the games' tables."""

from collections import Counter

import pytest

from tests.opponents.games import GAMES
from throwdown.game.rules import parse_rules
from throwdown.tournament import play_match


def letters(player, against, rules, seed=0):
    rules = parse_rules(rules)
    return rules.game.spell_moves(play_match(player, against, rules, seed=seed).moves[0])


@pytest.mark.parametrize(
    ("player", "against", "plays"),
    [
        ("always:move=Spock", "R", "OOOOOO"),
        ("always", "P", "RRRRRR"),
        ("cycle", "R", "RPSLOR"),
        ("cycle:moves=lo", "R", "LOLOLO"),
        ("biased:favourite=lizard,chance=1", "R", "LLLLLL"),
        ("copycat", "OLS", "ROLSOL"),
    ],
)
def test_moves_under_lizard_spock(player, against, plays):
    assert letters(player, f"cycle:moves={against}", "lizard-spock:rounds=6") == plays


def test_either_counter_beats_a_move():
    assert set(letters("kris", "always:move=lizard", "lizard-spock")[1:]) == {"R", "S"}


def test_markov_weighs_the_stakes_and_majority_does_not():
    # Against 45% rock, 27.5% paper and 27.5% scissors, paper earns 0.175 and rock 0.275 * 10 - 0.275.
    beats = {"rock": {"scissors": 10}, "paper": ["rock"], "scissors": ["paper"]}
    rules = {"version": 1, "moves": ["rock", "paper", "scissors"], "beats": beats}
    assert letters("markov", "biased:chance=0.45", rules).count("R") > 900
    assert letters("majority", "biased:chance=0.45", rules).count("P") > 900


@pytest.mark.parametrize(
    ("rules", "shares"),
    [("well", {"P": 1 / 3, "S": 1 / 3, "W": 1 / 3}), ("weighted", {"R": 0.25, "P": 0.5, "S": 0.25})],
)
def test_equilibrium_plays_the_textbook_mix(rules, shares):
    counts = Counter(letters("equilibrium", "random", f"{rules}:rounds=20000"))
    assert {letter: count / 20000 for letter, count in counts.items()} == pytest.approx(shares, abs=0.015)


@pytest.mark.parametrize(
    "player", ["majority", "mrugesh", "abbey", "ngram", "markov", "history-match", "bandit", "regret-matching"]
)
def test_the_learners_find_the_one_big_win_among_25_moves(player):
    # The last move takes 961 points from the one before it.
    assert play_match(player, "always:move=movex", GAMES["largest"], seed=0).score[0] > 500 * 961


@pytest.mark.parametrize("player", ["abbey", "ngram", "markov", "history-match"])
def test_the_sequence_learners_read_a_cycle_of_25_moves(player):
    assert play_match(player, "cycle", GAMES["largest"], seed=0).wins[0] > 850


@pytest.mark.parametrize("seat", [1, 2])
@pytest.mark.parametrize(
    "player", ["majority", "mrugesh", "abbey", "markov", "history-match", "bandit", "regret-matching"]
)
def test_the_learners_beat_a_constant_move_in_pennies_from_either_seat(player, seat):
    assert play_match(player, "always:move=tails", f"pennies:seat={seat},rounds=500", seed=0).score[0] > 300
