"""`audit` against the textbook, and against the Axelrod library's Moran process."""

import axelrod
import pytest

import throwdown as td
from throwdown.auditing.moran import fixation_chance


@pytest.mark.parametrize(
    ("player", "chances", "traits"),
    [
        ("tit-for-tat", [1, 1, 0, 1, 0], (True, True, True)),
        ("grudger", [1, 1, 0, 0, 0], (True, True, False)),
        ("defector", [0, 0, 0, 0, 0], (False, True, False)),
        ("win-stay-lose-shift", [1, 1, 0, 0, 1], (True, True, True)),
        ("cooperator", [1, 1, 1, 1, 1], (True, False, True)),
    ],
)
@pytest.mark.parametrize("rules", ["dilemma", {"moves": ["d", "c"], "payoffs": [[10, 50], [0, 30]], "rounds": 50}])
def test_the_textbook_strategies_have_their_textbook_character(player, chances, traits, rules):
    character = td.audit(player, rules, matches=10, steps=0, seed=1).character
    assert list(character.cooperates.values()) == chances
    assert (character.nice, character.retaliates, character.forgives) == traits


@pytest.mark.parametrize(("player", "gain"), [("cooperator", 100), ("grudger", 0), ("defector", -100)])
def test_the_best_response_gains_what_the_textbook_says_over_the_fair_value(player, gain):
    found = td.audit(player, "dilemma:rounds=50", matches=10, steps=150_000, seed=1)
    assert found.fair_value == 3
    assert found.takes["exploiter"].value == pytest.approx(gain, abs=12)
    assert found.table().loc[("takes", "exploiter"), "value"] == found.takes["exploiter"].value


def test_where_the_seats_differ_gains_count_from_the_games_value():
    rules = {"payoffs": [[3, -1], [-1, 1]], "zero_sum": True, "seat": 1, "rounds": 100}
    found = td.audit("champion", rules, matches=40, steps=0, seed=1)
    assert found.fair_value == pytest.approx(-1 / 3)
    assert found.takes["reader"].value < found.max_loss + found.takes["reader"].ci95


@pytest.mark.parametrize(
    ("resident", "invader", "theirs"),
    [
        ("tit-for-tat", "defector", (axelrod.TitForTat, axelrod.Defector)),
        ("defector", "tit-for-tat", (axelrod.Defector, axelrod.TitForTat)),
        ("cooperator", "defector", (axelrod.Cooperator, axelrod.Defector)),
    ],
)
def test_the_chance_of_invading_is_that_of_axelrods_moran_process(resident, invader, theirs):
    chance = td.audit(resident, "dilemma:rounds=10", matches=2, steps=0, seed=1, population=4).invaders[invader].value
    runs, wins, cache = 400, 0, axelrod.DeterministicCache()
    for seed in range(runs):
        players = [theirs[0](), theirs[0](), theirs[0](), theirs[1]()]
        process = axelrod.MoranProcess(players, turns=10, seed=seed, deterministic_cache=cache)
        process.play()
        wins += process.winning_strategy_name == str(theirs[1]())
    assert wins / runs == pytest.approx(chance, abs=3 * (chance * (1 - chance) / runs) ** 0.5)


def test_fixation_has_its_closed_forms():
    assert fixation_chance([3, 3, 3, 3], 10) == fixation_chance([0, 0, 0, 0], 10) == pytest.approx(0.1)
    assert fixation_chance([2, 2, 1, 1], 10) == pytest.approx((1 - 1 / 2) / (1 - 1 / 2**10))
