"""Random strategies of each kind. Each function fills a zeroed `Rule`.

People write round numbers and sure moves far more often than chance would, so these draws do too.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from throwdown.opponents.generated.dilemma import strategies as s
from throwdown.opponents.generated.dilemma.history import MAX_WINDOW
from throwdown.opponents.generated.random_predictors import log_uniform

TIT_FOR_TAT, ALWAYS_DEFECT = (0, 1, 0, 1), (1, 1, 1, 1)


def whole(rng: Random, low: int, high: int) -> int:
    """A whole number from `low`, at least 1, to `high`. Small ones are likelier."""
    return int(log_uniform(rng, low, high + 1))


def set_memory_one(rule: Any, chances: Sequence[float]) -> None:
    """`chances` are of defecting: after both cooperated, after they alone defected, after I alone did, and both."""
    lookup = rule["lookup"]
    lookup["my_depth"] = lookup["their_depth"] = 1
    lookup["chances"][:2, :2] = chances[:2], chances[2:]


def set_cycle(rule: Any, moves: Sequence[float]) -> None:
    rule["kind"], machine = s.MACHINE, rule["machine"]
    for state, move in enumerate(moves):
        machine["chances"][state], machine["following"][state] = move, (state + 1) % len(moves)


def constant(rng: Random, rule: Any) -> None:
    set_cycle(rule, [rng.choice((0, 1, 1, 0.5, rng.random(), rng.random()))])


def cycle(rng: Random, rule: Any) -> None:
    length, lean = whole(rng, 2, s.MAX_STATES), rng.random()
    if rng.random() < 0.5:
        run = 1 if rng.random() < 0.7 else rng.randrange(1, length)
        set_cycle(rule, [0] * (length - run) + [1] * run)
        rule["is_contrary"] = rng.random() < 0.3
    else:
        set_cycle(rule, [rng.random() < lean for _ in range(length)])


def memory_one(rng: Random, rule: Any) -> None:
    sure = rng.choice((0, 0.5, 1, 1))
    chances = [_chance(rng, lean, sure) for lean in (0.3, 0.75, 0.45, 0.6)]
    set_memory_one(rule, [0 if rng.random() < 0.4 else chances[0], *chances[1:]])


def zero_determinant(rng: Random, rule: Any, payoffs: Any) -> None:
    """Ties its gain over a baseline to theirs: from extortion (Press and Dyson) to generosity (Stewart and Plotkin)."""
    (reward, sucker), (temptation, punishment) = payoffs
    baseline = punishment + (reward - punishment) * rng.choice((0, 0, 1, rng.random()))
    slope, outcomes = (
        rng.uniform(0.1, 0.8),
        ((reward,) * 2, (sucker, temptation), (temptation, sucker), (punishment,) * 2),
    )
    steps = [(theirs - baseline) - slope * (mine - baseline) for mine, theirs in outcomes]
    scale = rng.uniform(0.3, 1) / (max(map(abs, steps)) or 1)
    set_memory_one(rule, [min(max(last + scale * step, 0), 1) for last, step in zip((0, 0, 1, 1), steps, strict=True)])


def lookup(rng: Random, rule: Any) -> None:
    """A longer memory. It leans toward defecting the more they have."""
    table, sure, reciprocity = rule["lookup"], rng.choice((0.5, 1, 1)), rng.random()
    table["my_depth"], table["their_depth"] = mine, theirs = rng.randint(0, s.MAX_DEPTH), rng.randint(2, s.MAX_DEPTH)
    leans = [0.5 + reciprocity * (moves.bit_count() / theirs - 0.5) for moves in range(2**theirs)]
    table["chances"][: 2**mine, : 2**theirs] = [[_chance(rng, lean, sure) for lean in leans] for _ in range(2**mine)]
    if rng.random() < 0.6:
        table["chances"][0, 0] = 0


def machine(rng: Random, rule: Any) -> None:
    """Their cooperation tends to lead to its cooperative states, and their defection to the others."""
    rule["kind"], size, reciprocity = s.MACHINE, whole(rng, 2, s.MAX_STATES), rng.uniform(0, 0.8)
    sure, is_nice = rng.choice((0.5, 1, 1, 1)), rng.random() < 0.45
    chances = [0 if is_nice else _chance(rng, 0.5, sure)] + [_chance(rng, 0.55, sure) for _ in range(size - 1)]
    in_kind = [[state for state in range(size) if round(chances[state]) == move] or range(size) for move in range(2)]
    following = [[rng.choice(each if rng.random() < reciprocity else range(size)) for each in in_kind] for _ in chances]
    if is_nice:
        following[0][0] = 0
    rule["machine"]["chances"][:size], rule["machine"]["following"][:size] = chances, following


def retaliator(rng: Random, rule: Any) -> None:
    rule["kind"], traits = s.RETALIATOR, rule["retaliator"]
    if rng.random() < 0.35:
        traits["tolerance"] = tolerance = rng.choice((1, 1, 1, 2, 2, whole(rng, 3, 10)))
        traits["window"] = rng.choice((0, tolerance + 1, tolerance + whole(rng, 1, 20)))
    traits["punishment"] = rng.choices((1, 2, whole(rng, 3, 20), s.FOR_EVER), (5, 1.5, 2, 2))[0]
    traits["is_contrite"] = rng.random() < 0.15
    if rng.random() < 0.15:
        traits["growth"] = 1
    if traits["punishment"] + traits["growth"] > 1 and rng.random() < 0.5:
        traits["calm"] = rng.randint(1, 2)
    if rng.random() < 0.15:
        traits["patience"] = whole(rng, 2, 20)
    if rng.random() < 0.15:
        traits["truce_after"] = whole(rng, 3, 20)


def reciprocator(rng: Random, rule: Any) -> None:
    """Tit for tat, which most strategies are built on, or a relative."""
    if rng.random() < 0.6:
        set_memory_one(rule, TIT_FOR_TAT)
    else:
        rng.choice((retaliator, retaliator, watcher))(rng, rule)


def exploiter(rng: Random, rule: Any) -> None:
    if rng.random() < 0.6:
        set_memory_one(rule, ALWAYS_DEFECT)
    else:
        set_cycle(rule, rng.choice(([1, 0], [1, 0, 0], [1, 1, 0], [rng.uniform(0.2, 0.9)])))


def watcher(rng: Random, rule: Any) -> None:
    rule["kind"], traits = s.WATCHER, rule["watcher"]
    traits["figure"] = figure = rng.choices((s.THEIR_SHARE, s.THEIR_EXCESS, s.MY_SHORTFALL), (6, 2, 2))[0]
    traits["window"] = whole(rng, 3, MAX_WINDOW) if rng.random() < 0.45 else 0
    threshold = (
        rng.choice((0.5, log_uniform(rng, 0.04, 0.8))) if figure == s.THEIR_SHARE else log_uniform(rng, 0.005, 0.3)
    )
    traits["threshold"] = threshold + rng.choice((-1e-4, 1e-4))
    if rng.random() < 0.3:
        traits["softness"] = 2 * threshold * rng.choice((1, 1, rng.uniform(0.2, 1.5)))
    traits["only_replies"] = figure != s.MY_SHORTFALL and rng.random() < 0.2


def learner(rng: Random, rule: Any) -> None:
    rule["kind"] = kind = rng.choice((s.Q_LEARNER, s.Q_LEARNER, s.MODELLER, s.MODELLER, s.ASPIRER))
    rate = rng.choice((0, log_uniform(rng, 0.01, 0.3))) if kind == s.MODELLER else log_uniform(rng, 0.1, 1)
    hope = (
        rng.uniform(0.4, 1) if kind == s.MODELLER else rng.uniform(0, 0.8) * (kind == s.ASPIRER or rng.random() < 0.5)
    )
    exploration = log_uniform(rng, 0.02, 0.3) if rng.random() < (0.8 if kind == s.Q_LEARNER else 0.3) else 0
    rule["learner"] = rate, rng.uniform(0.1, 0.95), exploration, hope, rng.randint(0, 1), rng.randint(0, 2)


def persuadable(rng: Random, rule: Any) -> None:
    tolerance = rng.choice((0, 0, 1, 1, 2, 3))
    window, growth = tolerance + whole(rng, 1, 12), rng.random() < 0.25
    rule["kind"], touchiness = s.PERSUADABLE, rng.choice((0, 1, 1, rng.random()))
    rule["persuadable"] = (
        rng.random() < 0.3,
        tolerance,
        window,
        rng.choice((2, 2, 3, whole(rng, 2, 10))),
        growth,
        touchiness,
    )


def planner(rng: Random, rule: Any) -> None:
    rate, exploration = rng.choice((0, log_uniform(rng, 0.01, 0.3))), rng.choice((0, 0, log_uniform(rng, 0.01, 0.1)))
    rule["kind"], rule["learner"] = s.PLANNER, (rate, rng.uniform(0.7, 0.97), exploration, rng.uniform(0.5, 1), 0, 0)


def any_rule(rng: Random, rule: Any) -> None:
    kinds = reciprocator, retaliator, watcher, memory_one, lookup, machine, constant, cycle, learner
    rng.choices(kinds, (3, 3, 2, 2, 1, 1, 2, 1, 1))[0](rng, rule)


def _chance(rng: Random, lean: float, sure: float) -> float:
    """A chance whose mean is `lean`. `sure` is how often it is 0 or 1."""
    return float(rng.random() < lean) if rng.random() < sure else rng.betavariate(2 * lean + 0.01, 2.01 - 2 * lean)
