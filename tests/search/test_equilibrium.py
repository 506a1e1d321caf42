import functools
import itertools
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from throwdown.game import parse_rules
from throwdown.game.referee import DYNAMITE, MatchState, outcome_of
from throwdown.search.best_response import measure_errors
from throwdown.search.equilibrium import solve
from throwdown.search.simultaneous import solve_matrix
from throwdown.search.stage import DYNAMITE_KIND, WATER_KIND, Stage, ValueGrid, fill_stage
from throwdown.support.errors import InputError


def stage_at(spec="dynamite", **fields):
    rules, stage = parse_rules(spec), Stage.new()
    fill_stage(solve(rules), MatchState.new(**rules.opening() | fields), stage)
    return stage


@functools.cache
def exact_value(points, mine, theirs, pot, pot_grows):
    """The game with all five moves, by linear programming. A run of 12 draws is too rare to matter."""
    if points == 0 or pot > 12 or mine == theirs == 0:
        return 0.0

    def payoff(my_move, their_move):
        sticks = mine - (my_move == DYNAMITE), theirs - (their_move == DYNAMITE)
        outcome, stake = outcome_of(my_move, their_move), min(pot, points)
        if outcome == 0 and pot_grows:
            return exact_value(points, *sticks, pot + 1, pot_grows)
        return outcome * stake + exact_value(points - stake, *sticks, 1, pot_grows)

    def legal(sticks):
        return [move for move in range(5) if sticks or move != DYNAMITE]

    return solve_matrix([[payoff(row, column) for column in legal(theirs)] for row in legal(mine)])[0]


@pytest.mark.parametrize(
    ("spec", "points", "pots"),
    [
        ("dynamite:target=3,sticks=2", 5, (1, 2, 4, 6)),
        ("dynamite:target=1,sticks=2", 1, (1, 3)),
        ("dynamite:target=0,rounds=4,sticks=2", 4, (1,)),
        ("classic:rounds=6,moves=5,sticks=2", 6, (1,)),
    ],
)
def test_small_games_agree_with_linear_programming(spec, points, pots):
    for mine, theirs, pot in itertools.product(range(3), range(3), pots):
        stage = stage_at(spec, my_sticks=mine, their_sticks=theirs, pot=pot)
        expected = exact_value(points, mine, theirs, pot, parse_rules(spec).pot)
        assert stage.value == pytest.approx(expected, abs=1e-3)


def test_a_stick_is_worth_two_points_at_the_start():
    assert stage_at(their_sticks=99).value == pytest.approx(2.0, abs=0.05)


def test_all_the_sticks_against_none_are_worth_270():
    assert stage_at(their_sticks=0).value == pytest.approx(270, abs=2)


@pytest.mark.parametrize("pot", [3, 4, 6, 10])
def test_the_mix_at_large_pots(pot):
    mix = stage_at(pot=pot, played=pot - 1).mix
    assert mix[DYNAMITE_KIND] == pytest.approx(1 / 3, abs=0.005)
    assert mix[WATER_KIND] == pytest.approx((pot - 2) / (3 * pot), abs=0.005)


def test_the_last_stick_at_the_last_point():
    """Classic or dynamite against classic or water is [[v/3, 1], [1, -1]], whose value v is 4 - sqrt(13)."""
    stage = stage_at(my_score=999, their_score=999, played=1998, my_sticks=1, their_sticks=0)
    assert stage.value == pytest.approx(4 - 13**0.5)


STICKS = st.integers(0, 100) | st.integers(0, 2)


@given(score=st.integers(0, 999), mine=STICKS, theirs=STICKS, pot=st.integers(1, 30))
def test_any_stage_is_solved_legal_and_the_mirror_of_the_other_seats(score, mine, theirs, pot):
    state = {"my_score": score, "their_score": score, "pot": pot, "played": min(2 * score + pot - 1, 1999)}
    stage = stage_at(my_sticks=mine, their_sticks=theirs, **state)
    mirror = stage_at(my_sticks=theirs, their_sticks=mine, **state)
    assert stage.payoff == pytest.approx(-mirror.payoff.T, abs=1e-6)
    assert min(stage.mix @ stage.payoff) == pytest.approx(stage.value, abs=1e-6)
    assert max(stage.payoff @ stage.their_mix) == pytest.approx(stage.value, abs=1e-6)
    assert stage.classic.mean() == pytest.approx(stage.payoff[0, 0])
    if mine == 0:
        assert stage.mix[DYNAMITE_KIND] == 0
        assert list(stage.payoff[DYNAMITE_KIND]) == list(stage.payoff[WATER_KIND])


@pytest.mark.parametrize("spec", ["classic:rounds=10000000", "dynamite:sticks=0,target=0,rounds=10000000"])
def test_without_sticks_the_equilibrium_is_classic_at_any_length(spec):
    stage = stage_at(spec)
    assert (list(stage.mix), list(stage.classic), stage.value) == ([1, 0, 0], [-1, 0, 1], 0)


@pytest.mark.parametrize(
    ("spec", "cause"), [("dynamite:sticks=5000", "sticks"), ("dynamite:target=50000,rounds=200000", "target")]
)
def test_a_table_too_large_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        solve(parse_rules(spec))


def test_a_best_response_gains_little_between_the_nodes():
    rules = parse_rules("dynamite:target=100,sticks=50")
    errors = measure_errors(solve(rules), rules)
    assert 0 < errors.best_response_gain < 0.3
    assert 0 < errors.drift < 0.3
    assert errors.drift < errors.worst_drift


def test_a_best_response_punishes_one_who_thinks_sticks_are_free():
    rules = parse_rules("dynamite:target=100,sticks=10")
    worthless = ValueGrid.new(points=solve(rules).points, sticks=solve(rules).sticks)
    assert measure_errors(worthless, rules).best_response_gain > 5


def test_the_measure_agrees_with_a_best_response_to_the_mixes_that_are_played():
    rules = parse_rules("dynamite:target=3,sticks=2")
    grid = ValueGrid.new(points=solve(rules).points, sticks=solve(rules).sticks, values=solve(rules).values / 2)

    @functools.cache
    def earned(points, mine, theirs, pot):
        if points == 0 or pot > 14:
            return 0.0
        state, stage = {"my_score": 5 - points, "my_sticks": mine, "their_sticks": theirs}, Stage.new()
        fill_stage(grid, MatchState.new(**rules.opening() | state | {"pot": pot}), stage)
        chances = [stage.mix[0] / 3] * 3 + list(stage.mix[1:])

        def after(my_move, their_move):
            sticks = mine - (my_move == DYNAMITE), theirs - (their_move == DYNAMITE)
            outcome, stake = outcome_of(my_move, their_move), min(pot, points)
            return outcome * stake + earned(points - stake, *sticks, 1) if outcome else earned(points, *sticks, pot + 1)

        replies = [move for move in range(5) if theirs or move != DYNAMITE]
        return min(sum(p * after(move, reply) for move, p in enumerate(chances) if p) for reply in replies)

    assert earned(5, 2, 2, 1) < -0.05
    assert measure_errors(grid, rules).best_response_gain == pytest.approx(-earned(5, 2, 2, 1), abs=1e-3)


UNCOMPILED = """
import sys, numpy
from throwdown.game import parse_rules
from throwdown.search.stage import Stage, ValueGrid, fill_stage
match, stage = parse_rules("dynamite").new_state(), Stage()
match.my_sticks, match.their_sticks, match.pot, match.my_score = 83, 41, 3, 123.0
fill_stage(ValueGrid(**numpy.load(sys.argv[1])), match, stage)
print([*stage.payoff.ravel().tolist(), *stage.mix.tolist()])
"""


def test_plain_records_price_a_round_alike_without_compiling(tmp_path):
    grid = solve(parse_rules("dynamite"))
    np.savez(tmp_path / "grid.npz", points=grid.points, sticks=grid.sticks, values=grid.values)
    printed = subprocess.check_output(
        [sys.executable, "-c", UNCOMPILED, tmp_path / "grid.npz"], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
    )
    stage = stage_at(my_sticks=83, their_sticks=41, pot=3, my_score=123)
    assert json.loads(printed) == pytest.approx([*stage.payoff.ravel(), *stage.mix], abs=1e-9)
