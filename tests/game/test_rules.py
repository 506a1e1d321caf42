import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from throwdown import InputError, Rules
from throwdown.game.rules import RULE_SETS, parse_rules


def test_names_and_parameters_in_any_case():
    rules = parse_rules(" Dynamite:Sticks=50, target=5e2,overspend=Forfeit")
    assert (rules.sticks, rules.target, rules.rounds, rules.overspend) == (50, 500, 2000, "forfeit")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("dynamit", 'did you mean "dynamite"'),
        ("dynamite:stick=5", 'did you mean "sticks"'),
        ("classic:rounds=0", "rounds must be from 1"),
        ("classic:rounds=1e9", "rounds must be from 1"),
        ("classic:rounds=1.5", "whole number"),
        ("classic:draw_points=nan", "must be a number"),
        ("classic:rounds", "key=value"),
        ("classic:rounds=1,rounds=2", "twice"),
        ("classic:sticks=3", "moves=5"),
        ("classic:invalid=forfit", 'did you mean "forfeit"'),
    ],
)
def test_bad_rules_name_the_cause(spec, message):
    with pytest.raises(InputError, match=message):
        parse_rules(spec)


@given(st.sampled_from(list(RULE_SETS)), st.integers(1, 10**6), st.booleans(), st.floats(0, 1))
def test_rules_survive_their_own_spec(name, rounds, pot, draw_points):
    rules = parse_rules(f"{name}:rounds={rounds},pot={pot},draw_points={draw_points}")
    assert parse_rules(rules.spec) == rules


@given(st.text("classicdynmte:=,-15 rouk", max_size=30))
def test_any_text_gives_rules_or_an_input_error(text):
    try:
        assert isinstance(parse_rules(text), Rules)
    except InputError as error:
        assert str(error)


def test_importing_player_loads_neither_numba_nor_torch():
    code = "import sys; from throwdown import Move, Player; print({'numba', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
