"""Each kind of predictor against a naive count over the whole history."""

import cmath
import itertools
import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.letters import parse_moves
from throwdown import InputError, Rules
from throwdown.engine.program import opening_states
from throwdown.game.referee import settle
from throwdown.game.rules import parse_rules
from throwdown.predictors.guesses import Guesses, update_guesses
from throwdown.predictors.names import GuessPlanner
from throwdown.predictors.plan import GuessPlan

histories = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=5, max_size=34)


def guess(name, rounds, rules=Rules()):  # noqa: B008
    plan, guesses, match = GuessPlan.new(), Guesses.new(), opening_states(rules, [0])[0]
    GuessPlanner(plan).add_guess(name)
    update_guesses(plan, guesses, match)
    for mine, theirs in rounds:
        settle(match, int(mine), int(theirs))
        update_guesses(plan, guesses, match)
    return pytest.approx(complex(guesses.x[0], guesses.y[0]), abs=1e-5)


def point(move):
    return cmath.exp(2j * cmath.pi * move / 3)


def commonest(moves):
    counts = Counter(moves)
    tied = [move for move in range(3) if counts[move] == max(counts.values(), default=0)]
    return sum(map(point, tied)) / len(tied)


def against(letters):
    return [(0, move) for move in parse_moves(letters)]


@pytest.mark.parametrize(
    ("name", "letters", "expected"),
    [
        ("top t", "RPP", point(1)),
        ("top t", "PS", (point(1) + point(2)) / 2),
        ("first t", "SP", point(1)),
        ("rare t", "RRP", point(2)),
        ("share t", "PPP", point(1) * 3 / 4.5),
        # Paper, which beats the commonest, would gain 1 here; rock gains 3.
        ("best t", "RRRRSSS", point(2)),
        ("top t decay 0.5", "RRRPP", point(1)),
        ("top t after clock2", "RPRPR", point(1)),
        ("top t-t1", "RPSRP", point(2)),
        ("echo t1+t2", "RPP", point(2)),
        ("echo -t1", "RP", point(2)),
    ],
)
def test_readings(name, letters, expected):
    assert guess(name, against(letters)) == expected


@given(histories)
def test_a_table_counts_what_followed_its_context(rounds):
    # Before the first round, the last moves count as rock.
    before = [(0, 0), *rounds]
    followers = [theirs for last, (_, theirs) in zip(before, rounds, strict=False) if last == rounds[-1]]
    assert guess("top t after t1,m1", rounds) == commonest(followers)


@given(histories, st.integers(1, 8))
def test_a_window_counts_the_last_moves(rounds, length):
    assert guess(f"top m window {length}", rounds) == commonest(mine for mine, _ in rounds[-length:])


@given(histories, st.integers(3, 14), st.sampled_from([("theirs", 3), ("mine", 3), ("both", 2)]))
def test_a_matcher_finds_the_longest_repeats(rounds, cap, stream):
    name, shortest = stream
    symbols = [{"theirs": theirs, "mine": mine, "both": (mine, theirs)}[name] for mine, theirs in rounds]
    followers = []
    for length in range(shortest, cap + 1):
        ends = [end for end in range(length, len(rounds)) if symbols[end - length : end] == symbols[-length:]]
        followers = [rounds[end][1] for end in ends] or followers
    assert guess(f"top t longest {name} {cap}", rounds) == commonest(followers)
    assert guess(f"top t latest {name} {cap}", rounds) == commonest(followers[-1:])


def test_a_matcher_of_steps_sees_through_a_rotation():
    assert guess("top t latest their-steps 14", against("RRRPRSS" + "PPPSPR")) == point(0)


def test_dynamite_and_water_are_left_out_of_classic_counts_and_have_their_own():
    rules = parse_rules("dynamite")
    assert guess("top t window 2", against("RPPDWD"), rules) == point(1)
    assert guess("top tk after pot", against("RDRDPPR"), rules) == point(1)


def test_a_classic_matcher_guesses_no_move_in_place_of_dynamite():
    rules, rounds = parse_rules("dynamite"), against("RPSD" * 3 + "RPS")
    assert guess("top t latest theirs 14 classic", rounds, rules) == point(0)
    # Stored agents were trained on this mistake, so the plain name keeps it.
    assert guess("top t latest theirs 14", rounds, rules) == point(2)


@given(st.lists(st.tuples(*[st.sampled_from([0, 0, 0, 0, 1, 2, 3, 4])] * 2), max_size=34), st.integers(0, 1), st.data())
def test_a_classic_matcher_searches_only_the_classic_moves(rounds, side, data):
    name, sides, shortest = data.draw(st.sampled_from([("mine", [0], 3), ("theirs", [1], 3), ("both", [0, 1], 2)]))
    kept = [moves for moves in rounds if all(moves[each] < 3 for each in sides)]
    symbols, ends = [[moves[each] for each in sides] for moves in kept], []
    for length in range(shortest, 15):
        ends = [end for end in range(length, len(kept)) if symbols[end - length : end] == symbols[-length:]] or ends
    followers, rules = [kept[end][side] for end in ends if kept[end][side] < 3], parse_rules("dynamite")
    assert guess(f"top {'mt'[side]} longest {name} 14 classic", rounds, rules) == commonest(followers)
    assert guess(f"top {'mt'[side]} latest {name} 14 classic", rounds, rules) == commonest(followers[-1:])


def test_a_stream_is_searched_in_one_way_only():
    planner = GuessPlanner(GuessPlan.new())
    planner.add_guess("top t latest both 4")
    with pytest.raises(InputError, match="with and without"):
        planner.add_guess("top t latest both 8 classic")


@given(histories, st.integers(1, 40))
def test_similar_moments_are_weighed_by_their_agreement(rounds, reach):
    now = len(rounds) - 1
    agreement = {
        lag: sum(0.5**age for age in range(now - lag + 1) if rounds[now - age] == rounds[now - age - lag]) + 1e-12
        for lag in range(1, min(reach, now) + 1)
    }
    assume(max(agreement.values()) > 1e-4)
    weights = {lag: (each / max(agreement.values())) ** 8 for lag, each in agreement.items()}
    total = sum(weight * point(rounds[now - lag + 1][1]) for lag, weight in weights.items())
    assert guess(f"share t similar both 0.5 within {reach}", rounds) == total / (sum(weights.values()) + 1.5)


def test_similar_moments_see_through_a_stray_move_and_a_rotation():
    assert guess("top t similar theirs 0.9 within 500", against("RRPSPSS" * 90 + "RRPSR")) == point(2)
    assert guess("top t similar their-steps 0.7 within 50", against("RRRPRSS" + "PPPSPR")) == point(0)


def test_a_rewarded_table_counts_wins_for_a_move_and_losses_against_it():
    # Against rock: paper wins once, scissors loses twice, and the draws count for nothing.
    assert guess("share t rewarded", against("RRRPSS")) == (point(1) - 2 * point(2)) / (5 + 1.5)
    assert guess("share m rewarded", against("RRRPSS")) == (2 - 1) * point(0) / (4 + 1.5)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_ranking_learns_any_way_of_breaking_ties(order):
    rng, rounds = random.Random(1), [(0, 0)]

    def answer():
        return (max(order, key=[mine for mine, _ in rounds[-3:]].count) + 1) % 3

    for _ in range(100):
        rounds.append((rng.randrange(3), answer()))
    for mine in range(3):
        rounds.append((mine, answer()))
    assert guess("top t given top m window 3", rounds) == point(answer())


@pytest.mark.parametrize(
    "name",
    [
        "top t similar both 0.5 within 501",
        "top t given top t given top m",
        "top t given top x",
        "top x",
        "top t after t99",
        "top t window 0",
        "top t latest both 15",
        "top t after t1,t2,t3,t4,t5",
        "echo",
    ],
)
def test_a_bad_name_is_refused(name):
    with pytest.raises(InputError):
        GuessPlanner(GuessPlan.new()).add_guess(name)


def evidence(name, rounds, rules):
    plan, guesses, match = GuessPlan.new(), Guesses.new(), opening_states(rules, [0])[0]
    source = GuessPlanner(plan).source(name)
    update_guesses(plan, guesses, match)
    for mine, theirs in rounds:
        settle(match, mine, theirs)
        update_guesses(plan, guesses, match)
    return guesses.counts[: rules.moves, source].tolist()


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=8, max_size=120))
def test_in_a_game_of_four_moves_the_counts_agree_with_counting_by_hand(rounds):
    rules, theirs = parse_rules("well"), [move for _, move in rounds]
    expected = {
        "top t after t1,m1": [
            after[1] for before, after in itertools.pairwise([(0, 0), *rounds]) if before == rounds[-1]
        ],
        "top m window 7": [mine for mine, _ in rounds[-7:]],
        "top t": theirs,
    }
    for name, moves in expected.items():
        assert evidence(name, rounds, rules) == [moves.count(move) for move in range(4)], name


@pytest.mark.parametrize("moves", [4, 5, 9, 25])
def test_in_a_larger_game_a_repeat_of_both_sides_moves_is_a_true_one(moves):
    rng, table = np.random.default_rng(moves), np.triu(np.ones((moves, moves)), 1)
    rules, pairs = parse_rules({"payoffs": table - table.T}), rng.integers(moves, size=(12, 2)).tolist()
    rounds = [tuple(pairs[index]) for index in rng.integers(12, size=300)]
    for end in range(100, 300, 7):
        past = rounds[:end]
        followers = [
            past[at][1]
            for size in (3, 2)
            for at in range(end - 1, size - 1, -1)
            if past[at - size : at] == past[-size:]
        ]
        assert evidence("top t latest both 3", past, rules) == [followers[:1].count(move) for move in range(moves)]
