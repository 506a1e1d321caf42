import numpy as np
import pytest

from throwdown.game import parse_rules
from throwdown.game.referee import DYNAMITE, WATERBOMB
from throwdown.opponents.zoo import zoo_entrant
from throwdown.support.errors import InputError
from throwdown.tournament.play.match import run_match


def play(first, second, rules="dynamite", seed=0):
    return run_match(zoo_entrant(first), zoo_entrant(second), parse_rules(rules), seed)


def mean_net(first, second, matches):
    return np.mean([np.subtract(*play(first, second, seed=seed).score) for seed in range(matches)])


def moves_and_pots(result):
    mine, theirs = (np.frombuffer(moves, np.int8) for moves in result.moves)
    pots = [1]
    for drawn in (mine == theirs)[:-1]:
        pots.append(pots[-1] + 1 if drawn else 1)
    return mine, theirs, np.array(pots)


def test_equilibrium_is_uniform_with_three_moves():
    moves = play("equilibrium", "rock", "classic:rounds=9000").moves[0]
    assert [moves.count(move) for move in range(3)] == pytest.approx([3000] * 3, abs=150)


@pytest.mark.parametrize("opponent", ["dynamite-on-draw", "pacer", "water-trap"])
def test_equilibrium_does_not_lose_on_average(opponent):
    # One match's net has a standard deviation of about 70.
    assert mean_net("equilibrium", opponent, 200) > -15


def test_equilibrium_refuses_a_table_too_large_before_the_match():
    with pytest.raises(InputError, match="sticks"):
        zoo_entrant("equilibrium").check_rules(parse_rules("dynamite:sticks=100000"))


def test_pacer_spreads_its_sticks_over_large_pots():
    mine, _, pots = moves_and_pots(play("pacer", "random"))
    thrown = np.flatnonzero(mine == DYNAMITE)
    assert len(thrown) >= 90
    assert 35 <= np.sum(thrown < len(mine) / 2) <= 65
    assert np.median(pots[thrown]) >= 3


def test_water_trap_catches_a_habit_and_stops_when_the_sticks_are_gone():
    mine, theirs, _ = moves_and_pots(play("water-trap", "dynamite-on-draw"))
    assert np.sum(mine[theirs == DYNAMITE] == WATERBOMB) >= 95
    assert WATERBOMB not in mine[theirs != DYNAMITE]


def test_lookahead_learns_a_reactive_opponent():
    assert play("lookahead", "kris", "classic").wins[0] > 950


def test_lookahead_answers_a_dynamite_habit_with_water():
    mine, theirs, _ = moves_and_pots(play("lookahead", "dynamite-on-draw"))
    assert np.sum(mine[theirs == DYNAMITE] == WATERBOMB) >= 80


def test_lookahead_keeps_its_sticks_for_large_pots():
    mine, _, pots = moves_and_pots(play("lookahead", "random"))
    assert np.sum(mine == DYNAMITE) >= 90
    assert np.mean(pots[mine == DYNAMITE]) > 2.3


@pytest.mark.parametrize("name", ["lookahead", "equilibrium", "pacer", "water-trap"])
@pytest.mark.parametrize("fields", ["target=1", "target=60,sticks=3", "target=0,rounds=80,pot=no", "target=9,sticks=0"])
def test_none_overspends_under_odd_rules(name, fields):
    assert play(name, "dynamite-on-draw", f"dynamite-strict:{fields}").faults == (None, None)
