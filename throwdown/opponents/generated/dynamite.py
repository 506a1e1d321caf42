"""Families of Dynamite habits, after what entrants to the kata write. Each fills a zeroed `Habit` at random.

`periodic`, `score-watcher`, `reactive`, `late-spender`, `water-answerer` and `frequency-table` each rest on a trait
that no other family uses, so any of them can be held out of training.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from throwdown.game.rules import Rules
from throwdown.opponents.generated.dynamite_habit import HABIT_POTS, Habit, Style
from throwdown.search.equilibrium import total_points
from throwdown.search.stage import CLASSIC_KIND, DYNAMITE_KIND, WATER_KIND

HabitFamily = Callable[[Habit, Generator, Rules], None]
Styling = Callable[[Style, Generator, Rules], None]

_POTS = np.arange(1, HABIT_POTS + 1)


def _threshold(style: Style, rng: Generator, rules: Rules) -> None:
    """Dynamite at pots from some size up, and perhaps water at larger ones."""
    smallest = rng.integers(2, 6) if rules.pot else 1
    style.dynamite[smallest - 1 :] = _always_or_often(rng)
    if rng.random() < 0.3:
        larger = smallest + rng.integers(3)
        style.water[larger:] = chance = _always_or_often(rng)
        style.dynamite[larger:] *= 1 - chance


def _pacer(style: Style, rng: Generator, rules: Rules) -> None:
    """Spreads its sticks over the largest pots that they will stretch to, by a more or less hopeful sum."""
    style.dynamite[:] = chance = _always_or_often(rng)
    style.appetite = chance * _log_uniform(rng, 0.4, 2.5)


def _random_spender(style: Style, rng: Generator, rules: Rules) -> None:
    """Blind to the pot. Some pick among all five moves."""
    if rng.random() < 0.2:
        style.dynamite[:] = style.water[:] = 0.2
    else:
        style.dynamite[:] = _even_rate(rules) * _log_uniform(rng, 0.5, 4)
        style.water[:] = _log_uniform(rng, 0.005, 0.15) if rng.random() < 0.4 else 0


def _early_spender(style: Style, rng: Generator, rules: Rules) -> None:
    style.dynamite[:] = _always_or_often(rng)


def _late_spender(style: Style, rng: Generator, rules: Rules) -> None:
    style.dynamite[rng.integers(3) :] = _always_or_often(rng)
    style.patience = rng.uniform(0.2, 0.95)


def _periodic(style: Style, rng: Generator, rules: Rules) -> None:
    style.burst = 1 if rng.random() < 0.7 else int(rng.integers(2, 6))
    style.period = style.burst + math.ceil(style.burst / _even_rate(rules) * _log_uniform(rng, 0.05, 1.2))


def _score_watcher(style: Style, rng: Generator, rules: Rules) -> None:
    """Spends only when behind, or more rarely only when ahead."""
    style.dynamite[rng.integers(3) :] = _always_or_often(rng)
    style.deficit = round(_log_uniform(rng, 1, 40)) * (1 if rng.random() < 0.75 else -1)


def _pot_mix(style: Style, rng: Generator, rules: Rules) -> None:
    """A mix of its own for every pot."""
    mixes = rng.dirichlet(np.array([1.0, 1.0, 0.5]) * _log_uniform(rng, 0.3, 5), HABIT_POTS)
    mixes[0] *= _even_rate(rules) * rng.random()
    style.dynamite[:], style.water[:] = mixes[:, DYNAMITE_KIND], mixes[:, WATER_KIND]


def _near_equilibrium(style: Style, rng: Generator, rules: Rules) -> None:
    """The equilibrium's mix at large pots (dynamite 1/3, water (pot - price) / 3 pot), got somewhat wrong."""
    errors = np.exp(rng.normal(0, rng.uniform(0.1, 0.7), (2, HABIT_POTS if rng.random() < 0.5 else 1)))
    style.dynamite[:] = errors[0] / 3
    style.water[:] = errors[1] * np.maximum(_POTS - rng.uniform(1, 3), 0) / (3 * _POTS)
    style.appetite = _log_uniform(rng, 0.2, 0.6)


def _plain_spender(style: Style, rng: Generator, rules: Rules) -> None:
    """One of the commonest styles, for others to build on."""
    stylings = _threshold, _threshold, _pacer, _random_spender, _pot_mix
    stylings[rng.integers(len(stylings))](style, rng, rules)


def _reactive(style: Style, rng: Generator, rules: Rules) -> None:
    """Has a set reply to the opponent's dynamite or water, and sometimes to its own."""
    _plain_spender(style, rng, rules)
    style.replies[:, DYNAMITE_KIND] = rng.integers(DYNAMITE_KIND, WATER_KIND + 1)
    style.replies[:, WATER_KIND] = rng.integers(3)
    if rng.random() < 0.5:
        style.replies[DYNAMITE_KIND, : WATER_KIND if rng.random() < 0.5 else DYNAMITE_KIND] = rng.integers(3)
    style.replies[WATER_KIND, WATER_KIND] = CLASSIC_KIND  # or two such bots would draw for ever
    style.reply_chance = _always_or_often(rng)


def _water_answerer(style: Style, rng: Generator, rules: Rules) -> None:
    _plain_spender(style, rng, rules)
    style.provocation = int(rng.integers(1, 5))


def _frequency_table(style: Style, rng: Generator, rules: Rules) -> None:
    _plain_spender(style, rng, rules)
    style.suspicion = rng.uniform(0.25, 0.7)


def _family(*stylings: Styling) -> HabitFamily:
    """Habits of one style, or of two that take turns, with the quirks that any entry may have."""

    def fill(habit: Habit, rng: Generator, rules: Rules) -> None:
        for index, styling in enumerate(stylings):
            style = habit.styles[index]
            styling(style, rng, rules)
            style.wastes_water = rng.random() < 0.25
            style.clearance = rng.uniform(1, 3) if rng.random() < 0.3 else 0
        habit.forgetting = _log_uniform(rng, 0.01, 0.3) if rng.random() < 0.5 else 0
        if len(stylings) > 1:
            habit.stint = math.ceil(total_points(rules) * _log_uniform(rng, 0.01, 0.4))
            habit.keeps_winner = rng.random() < 0.5

    return fill


def _always_or_often(rng: Generator) -> float:
    return 1.0 if rng.random() < 0.45 else rng.uniform(0.25, 1)


def _log_uniform(rng: Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def _even_rate(rules: Rules) -> float:
    """The chance a round at which the sticks would just last."""
    return min(max(rules.sticks, 1) / total_points(rules), 1)


HABIT_FAMILIES: dict[str, HabitFamily] = {
    "threshold": _family(_threshold),
    "pacer": _family(_pacer),
    "random-spender": _family(_random_spender),
    "early-spender": _family(_early_spender),
    "late-spender": _family(_late_spender),
    "periodic": _family(_periodic),
    "score-watcher": _family(_score_watcher),
    "pot-mix": _family(_pot_mix),
    "near-equilibrium": _family(_near_equilibrium),
    "reactive": _family(_reactive),
    "water-answerer": _family(_water_answerer),
    "frequency-table": _family(_frequency_table),
    "switcher": _family(_plain_spender, _plain_spender),
}
