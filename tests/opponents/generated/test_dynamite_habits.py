import numpy as np
import pytest

from tests.letters import parse_moves
from throwdown.game import parse_rules
from throwdown.game.referee import DYNAMITE, ROCK, WATERBOMB, MatchState, settle
from throwdown.opponents.generated.dynamite import HABIT_FAMILIES
from throwdown.opponents.generated.dynamite_habit import Habit, HabitMemory, choose_kind

MOVE_OF_KIND = ROCK, DYNAMITE, WATERBOMB


def play(habit, their_moves, rules="dynamite"):
    """The habit's moves as letters, with rock as its classic move."""
    match, memory, letters = MatchState.new(**parse_rules(rules).opening(1)), HabitMemory.new(), ""
    for theirs in parse_moves(their_moves):
        kind = choose_kind(match, habit, memory)
        letters += "RDW"[kind]
        settle(match, MOVE_OF_KIND[kind], int(theirs))
    return letters


def habit_with(**traits):
    habit = Habit.new()
    for trait, value in traits.items():
        habit.styles[0][trait] = value
    return habit


@pytest.mark.parametrize(
    ("traits", "rules", "theirs", "expected"),
    [
        ({}, "", "RPSDW", "RRRRR"),
        ({"dynamite": [0, 0, 1, 1, 1, 1]}, "", "RRRRPRRP", "RRDRRRRD"),
        ({"dynamite": 1}, "sticks=2", "PPPP", "DDRR"),
        ({"water": 1}, "sticks=1", "PDP", "WWR"),
        ({"water": 1, "wastes_water": True}, "sticks=1", "PDP", "WWW"),
        ({"period": 4, "burst": 2}, "", "P" * 8, "DDRRDDRR"),
        ({"dynamite": 1, "patience": 0.5}, "rounds=6", "P" * 6, "RRRDDD"),
        ({"clearance": 1.2}, "rounds=6,sticks=2", "P" * 6, "RRRRDD"),
        ({"dynamite": 1, "deficit": 2}, "", "P" * 5, "RRDRD"),
        ({"dynamite": 1, "deficit": -2}, "", "S" * 4, "RRDD"),
        ({"replies": [0, 2, 1], "reply_chance": 1}, "", "DPWPP", "RWRDR"),
        ({"provocation": 2}, "", "DDDPP", "RRWWR"),
        ({"provocation": 1}, "", "RDPRD", "RRRRW"),
        ({"suspicion": 0.55}, "", "DDPPP", "RRWRR"),
        ({"suspicion": 0.55, "dynamite": 1}, "", "WWW", "DDR"),
    ],
)
def test_each_trait(traits, rules, theirs, expected):
    assert play(habit_with(**traits), theirs, f"dynamite:{rules}") == expected


@pytest.mark.parametrize(("keeps_winner", "expected"), [(False, "DDRRDD"), (True, "DDDDDD")])
def test_switching(keeps_winner, expected):
    habit = habit_with(dynamite=1)
    habit.stint, habit.keeps_winner = 2, keeps_winner
    assert play(habit, "P" * 6) == expected


def drawn_habit(family, seed, rules):
    habit = Habit.new()
    HABIT_FAMILIES[family](habit, np.random.default_rng(seed), parse_rules(rules))
    return habit


@pytest.mark.parametrize("family", HABIT_FAMILIES)
def test_every_family_is_varied_repeatable_and_within_its_sticks(family):
    rules = "dynamite:target=100,sticks=10"
    theirs = "".join(np.random.default_rng(0).choice(list("RRPPSSDW"), 150))
    games = [play(drawn_habit(family, seed, rules), theirs, rules) for seed in range(20)]
    assert len(set(games)) >= 8
    assert 5 <= max(game.count("D") for game in games) <= 10
    assert play(drawn_habit(family, 0, rules), theirs, rules) == games[0]


@pytest.mark.parametrize("rules", ["dynamite:sticks=0,target=1", "classic:moves=5,rounds=5"])
def test_no_family_throws_a_stick_that_it_never_had(rules):
    for family in HABIT_FAMILIES:
        assert "D" not in play(drawn_habit(family, 0, rules), "RRWPS", rules)
