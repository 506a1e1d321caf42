import nashpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.games import descriptions
from throwdown.game import parse_rules
from throwdown.game.solving import solved
from throwdown.tournament import play_match


@pytest.mark.parametrize(
    ("name", "mix"), [("well", [0, 1 / 3, 1 / 3, 1 / 3]), ("weighted", [0.25, 0.5, 0.25]), ("lizard-spock", [0.2] * 5)]
)
def test_the_bundled_games_have_their_textbook_equilibria(name, mix):
    assert solved(parse_rules(name).game)["safe_mix"] == pytest.approx(mix)
    moves = play_match("equilibrium", "random", f"{name}:rounds=20000", seed=1).moves[0]
    assert np.bincount(list(moves), minlength=len(mix)) / 20000 == pytest.approx(mix, abs=0.012)


@settings(max_examples=60)
@given(descriptions(), st.sampled_from([0, 0, 0.1, 0.6]))
def test_the_equilibrium_loses_to_no_move_and_is_as_safe_as_nashpys(description, noise):
    game = parse_rules(description).game
    count, mix = len(game.names), solved(game, noise)["safe_mix"]
    slips = (1 - noise) * np.eye(count) + noise / count
    payoffs = slips @ np.array(game.payoffs) @ slips
    theirs, _ = nashpy.Game(payoffs).linear_program()
    assert mix.min() >= 0
    assert mix.sum() == pytest.approx(1)
    assert (mix @ payoffs).min() >= -1e-9
    assert (mix @ payoffs).min() == pytest.approx((theirs @ payoffs).min(), abs=1e-6)
    assert mix @ payoffs @ theirs == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_where_the_seats_differ_the_value_and_both_mixes_are_nashpys(seed):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=rng.integers(2, 7, 2)).round(4)
    found = solved(parse_rules({"payoffs": (table, -table)}).game)
    rows, columns = nashpy.Game(table).linear_program()
    assert found["safe_mix"] == pytest.approx(rows, abs=1e-6)
    assert found["their_safe_mix"] == pytest.approx(columns, abs=1e-6)
    assert -found["value"] == pytest.approx(rows @ table @ columns, abs=1e-6)
