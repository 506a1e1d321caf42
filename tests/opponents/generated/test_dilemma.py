"""The families for games in which both can gain, and breeding."""

from random import Random

import numpy as np
import pytest

from throwdown import InputError
from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game.rules import parse_rules
from throwdown.opponents.generated import family_shares
from throwdown.opponents.generated.breeding import breed
from throwdown.opponents.generated.dilemma import random_rules, step, strategies
from throwdown.opponents.generated.dilemma.families import DilemmaBuilder
from throwdown.tournament import play_match

DILEMMA = parse_rules("dilemma:rounds=40")
DEFECT_FIRST = parse_rules({"moves": ["defect", "cooperate"], "payoffs": [[1, 5], [0, 3]], "rounds": 40})


class Handmade(CompiledEntrant):
    name = format = "handmade"

    def __init__(self, *fillers):
        self.settings = DilemmaBuilder(DILEMMA, 0).settings
        self.settings["n_rules"] = len(fillers)
        for rule, fill in zip(self.settings["rules"], fillers, strict=False):
            fill(rule)

    def program(self, rules, seed):
        return Program(step.dilemma_step, self.settings)


def traits(kind, part, **values):
    def fill(rule):
        rule["kind"] = kind
        for name, value in values.items():
            rule[part][name] = value

    return fill


def letters(player, opponent, rules=DILEMMA, seed=1):
    return rules.game.spell_moves(play_match(player, opponent, rules, seed=seed).moves[0])


@pytest.mark.parametrize("family", family_shares(DILEMMA))
def test_each_seed_gives_its_own_bot_whichever_move_the_game_lists_first(family):
    def played(rules):
        return [letters(f"generated:{family}", "cycle:moves=CCCDCDDC", rules, seed) for seed in range(20)]

    assert len(set(played(DILEMMA))) > 8
    assert played(DILEMMA) == played(DEFECT_FIRST)


@pytest.mark.parametrize(
    ("twin", "fill"),
    [
        ("tit-for-tat", traits(strategies.RETALIATOR, "retaliator", punishment=1)),
        ("tit-for-two-tats", traits(strategies.RETALIATOR, "retaliator", punishment=1, tolerance=1, window=2)),
        ("grudger", traits(strategies.RETALIATOR, "retaliator", punishment=strategies.FOR_EVER)),
        ("grudger", traits(strategies.WATCHER, "watcher", threshold=0.001)),
        ("win-stay-lose-shift", lambda rule: random_rules.set_memory_one(rule, (0, 1, 1, 0))),
        ("cycle:moves=CCD", lambda rule: random_rules.set_cycle(rule, (0, 0, 1))),
    ],
)
def test_the_classic_strategies_are_among_them(twin, fill):
    assert letters(Handmade(fill), "cycle:moves=CCCDCDDC") == letters(twin, "cycle:moves=CCCDCDDC")


@pytest.mark.parametrize(
    ("choice", "opponent", "last"),
    [
        (step.PROBE, "cooperator", "D"),
        (step.PROBE, "tit-for-tat", "C"),
        (step.HANDSHAKE, "cycle:moves=DCCC", "C"),
        (step.HANDSHAKE, "tit-for-tat", "D"),
    ],
)
def test_a_script_tells_whom_to_exploit(choice, opponent, last):
    bot = Handmade(lambda rule: random_rules.set_cycle(rule, [0]), lambda rule: random_rules.set_cycle(rule, [1]))
    bot.settings["choice"], script = choice, bot.settings["script"]
    script["length"], script["moves"][0], script["password"] = 3, 1, 0b100
    assert letters(bot, opponent) == "DCC" + 37 * last


@pytest.mark.parametrize("kind", [strategies.Q_LEARNER, strategies.MODELLER])
def test_a_learner_exploits_a_cooperator_and_is_taught_by_tit_for_tat(kind):
    bot = Handmade(traits(kind, "learner", rate=0.2, discount=0.9, exploration=0.1, hope=0.9, my_depth=1))
    long = DILEMMA.with_rounds(3000)
    assert letters(bot, "tit-for-tat", long)[-1000:].count("C") > 700
    assert letters(bot, "cooperator", long)[-1000:].count("D") > 700


@pytest.mark.parametrize("seed", range(4))
def test_a_zero_determinant_bot_keeps_both_scores_on_a_line(seed):
    bot = Handmade(lambda rule: random_rules.zero_determinant(Random(seed), rule, [[3, 0], [5, 1]]))
    scores = [
        play_match(bot, other, "dilemma:rounds=50000", seed=1).score for other in ("cooperator", "defector", "random")
    ]
    assert np.linalg.det([[mine / 50_000, theirs / 50_000, 1] for mine, theirs in scores]) == pytest.approx(0, abs=0.06)


def test_they_are_refused_in_other_games():
    with pytest.raises(InputError, match=r"try `rules=.dilemma"):
        play_match("generated:prober", "rock")


def test_breeding_follows_its_seed_and_makes_bots_nicer():
    first, *_, last = generations = breed(family_shares(DILEMMA), DILEMMA, 150, 5, seed=1)
    assert generations[:2] == breed(family_shares(DILEMMA), DILEMMA, 150, 1, seed=1)
    assert first != breed(family_shares(DILEMMA), DILEMMA, 150, 0, seed=2)[0]

    def nice(generation):
        return sum("D" not in letters(f"generated:{family}:seed={seed}", "cooperator") for family, seed in generation)

    assert nice(last) > nice(first) + 15


def test_breeding_in_a_zero_sum_game_favours_bots_that_predict():
    first, *_, last = breed({"cycle": 3, "council": 1}, parse_rules("classic:rounds=100"), 40, 3, seed=1)
    assert sum(bot.family == "council" for bot in last) > 1.5 * sum(bot.family == "council" for bot in first)
