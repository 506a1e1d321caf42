"""Results from outside this code: the contests' own bots, fresh, under the classic rules."""

import statistics

import pytest

from tests.opponents.scripts import match_of, replies


@pytest.mark.parametrize(
    ("first", "second", "wins", "losses", "draws"),
    [
        ("ngram", "quincy", 992, 3, 5),
        ("ngram", "kris", 750, 163, 87),
        ("ngram", "abbey", 422, 319, 259),
        ("abbey", "quincy", 599, 0, 401),
        ("abbey", "kris", 498, 501, 1),
        ("kris", "quincy", 400, 0, 600),
    ],
)
def test_freecodecamp_matches(first, second, wins, losses, draws):
    result = match_of(first, second)
    assert (*result.wins, result.rounds - sum(result.wins)) == (wins, losses, draws)


def test_paper_against_queue():
    assert match_of("paper", "queue").score == (334, 666)


def test_abbey_move_by_move():
    assert replies("abbey", "PSSRPRRSPPSRRRPS") == "PPPRSRSSPPPPSPPR"


def test_the_published_bias_inverter_match_is_a_likely_one():
    scores = [match_of("bias-inverter", "queue", seed=seed).score[0] for seed in range(200)]
    assert abs(653.5 - statistics.mean(scores)) < 2 * statistics.stdev(scores) < 30
