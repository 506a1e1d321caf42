import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.letters import parse_moves
from throwdown.game.referee import DRAW, FORFEIT, INVALID, LOSE, WIN, match_outcome, outcome_of, score_round
from throwdown.game.rules import RULE_SETS, parse_rules


def played(rules, mine, theirs):
    state = parse_rules(rules).new_state()
    for pair in zip(*(parse_moves(side) if isinstance(side, str) else side for side in (mine, theirs)), strict=True):
        score_round(state, *pair)
    return state


def test_what_beats_what():
    wins = {"PR", "RS", "SP", "DR", "DP", "DS", "WD", "RW", "PW", "SW"}
    for mine in "RPSDW":
        for theirs in "RPSDW":
            expected = WIN if mine + theirs in wins else LOSE if theirs + mine in wins else DRAW
            assert outcome_of(*parse_moves(mine + theirs)) == expected


@pytest.mark.parametrize(
    ("rules", "score"), [("classic", (2.0, 2.0)), ("hundred", (1, 1)), ("kaggle", (1, 1)), ("dynamite", (3, 1))]
)
def test_two_draws_a_win_and_a_loss(rules, score):
    state = played(rules, "RRPP", "RRRS")
    assert (state.my_score, state.their_score) == score


def test_a_stick_too_many_is_water_or_a_forfeit():
    lenient = played("dynamite:sticks=1", "DD", "RR")
    assert (lenient.my_last, lenient.my_score, lenient.their_score) == (4, 1, 1)
    strict = played("dynamite-strict:sticks=1", "DD", "RR")
    assert (strict.over, strict.their_score, match_outcome(strict)) == (True, 1000, LOSE)


def test_an_invalid_move_loses_a_round_of_hundred_and_a_match_of_classic():
    hundred = played("hundred", [INVALID, 3], [0, 2])
    assert (hundred.over, hundred.their_wins) == (False, 2)
    classic = played("classic", [1, INVALID], [0, 0])
    assert (classic.my_score, classic.their_score, match_outcome(classic)) == (1, 999, LOSE)


def test_a_forfeit_loses_even_from_ahead_and_two_both_lose():
    assert match_outcome(played("classic:rounds=3", [1, 1, FORFEIT], [0, 0, 0])) == LOSE
    assert match_outcome(played("classic", [FORFEIT], [FORFEIT])) == LOSE


@pytest.mark.parametrize(("wins", "outcome"), [(19, DRAW), (20, WIN)])
def test_kaggle_needs_a_margin_of_twenty(wins, outcome):
    state = played("kaggle", "P" * wins + "R" * (999 - wins), "R" * 999)
    assert (state.over, match_outcome(state)) == (True, outcome)


@pytest.mark.parametrize(("rules", "rounds", "outcome"), [("dynamite", 2000, DRAW), ("dynamite-strict", 2500, WIN)])
def test_dynamite_that_runs_out_of_rounds(rules, rounds, outcome):
    state = played(rules, "P" + "R" * (rounds - 1), "R" * rounds)
    assert (state.over, match_outcome(state)) == (True, outcome)


def test_a_pot_can_carry_a_player_past_the_target():
    state = played("dynamite:target=3", "RRRP", "RRRR")
    assert (state.over, state.my_score, match_outcome(state)) == (True, 4, WIN)


@given(st.sampled_from(list(RULE_SETS)), st.lists(st.tuples(st.integers(-2, 5), st.integers(-2, 5)), max_size=40))
def test_the_two_seats_are_mirror_images(name, rounds):
    rules = parse_rules(name + (":sticks=2,target=9" if "dynamite" in name else ":rounds=20"))
    first, second = rules.new_state(), rules.new_state()
    for mine, theirs in rounds:
        if not first.over:
            score_round(first, mine, theirs)
            score_round(second, theirs, mine)
        for field in ("score", "wins", "sticks", "last"):
            assert getattr(first, f"my_{field}") == getattr(second, f"their_{field}")
        assert (first.over, first.pot) == (second.over, second.pot)
        assert first.my_sticks >= 0


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=60))
def test_under_dynamite_every_round_is_one_point(rounds):
    state = played("dynamite:sticks=3", *zip(*rounds, strict=True)) if rounds else played("dynamite", "", "")
    assert state.my_score + state.their_score + state.pot - 1 == len(rounds)
