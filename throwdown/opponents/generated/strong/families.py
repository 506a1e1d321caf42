"""The strong families. Each draws a program at random."""

import re
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from throwdown.engine.program import Program
from throwdown.opponents.generated.random_predictors import log_uniform, random_predictor
from throwdown.opponents.generated.strong import examples, forest, geometric, logistic, sampling, tiered
from throwdown.predictors.names import GuessPlanner

HISTORY_MATCHERS = [
    f"top t latest {history} {longest}" for history in ("both", "theirs", "mine") for longest in (4, 14)
]
_SEAT_WORD = re.compile(r"\b(?:[tm](?=\d|\b)|theirs?|mine|my)")
_OTHER_SEAT = {"t": "m", "m": "t", "theirs": "mine", "mine": "theirs", "their": "my", "my": "their"}
LABELS = [
    (side, anchor)
    for anchor in (examples.NO_ANCHOR, examples.THEIR_MOVE, examples.MY_MOVE)
    for side in (examples.THEIR_MOVE, examples.MY_MOVE)
]


def seat_swapped(predictor: str) -> str:
    """The same predictor in the opponent's hands."""
    return _SEAT_WORD.sub(lambda word: _OTHER_SEAT[word[0]], predictor)


def _thompson(rng: Random) -> Program:
    settings = _sampling_settings(rng)
    settings["step"] = log_uniform(rng, 0.5, 3)
    return Program(sampling.thompson_step, settings)


def _shortlist(rng: Random) -> Program:
    settings = _sampling_settings(rng)
    settings["step"], settings["shortlist"] = 1, rng.randint(3, sampling.LONGEST_SHORTLIST)
    settings["floor"] = rng.uniform(1.2, 2.2)
    return Program(sampling.shortlist_step, settings)


def _sampling_settings(rng: Random) -> Any:
    """17 to 32 predictors, each from both seats and under three rotations."""
    settings: Any = sampling.SamplingSettings.new()
    count = rng.randint(17, 32)
    _plan_from_both_seats(settings["plan"], rng, HISTORY_MATCHERS, count)
    forgetting = log_uniform(rng, 0.015, 0.08)
    settings["decays"][: 2 * count] = [1 - forgetting * log_uniform(rng, 0.5, 2) for _ in range(2 * count)]
    _evade_a_little(settings["evasion"], rng)
    return settings


def _plan_from_both_seats(plan: Any, rng: Random, first: list[str], count: int) -> None:
    """These predictors and then random ones, `count` in all, each followed by its seat-swapped twin."""
    names, planner = dict.fromkeys(first), GuessPlanner(plan)
    while len(names) < count:
        names[random_predictor(rng, "t", ("top", "top", "top", "best"))] = None
    for name in names:
        planner.add_guess(name)
        planner.add_guess(seat_swapped(name))


def _tiered(rng: Random) -> Program:
    settings: Any = tiered.TieredSettings.new()
    pairs, selectors = int(log_uniform(rng, 6, tiered.MAX_PREDICTORS / 2)), rng.randint(2, tiered.MAX_SELECTORS)
    _plan_from_both_seats(settings["plan"], rng, rng.sample(HISTORY_MATCHERS, rng.randint(2, 6)), pairs)
    # A bot's selectors tend to score alike, and differ in how far back they look, or in whom they follow.
    manner, specialise = _scoring_manner(rng), rng.random() < 0.5
    for index in range(selectors):
        first = rng.randrange(pairs) if specialise and index else 0
        count = rng.randint(1, pairs - first) if specialise and index else pairs
        scoring = _scoring(rng, manner if rng.random() < 0.8 else _scoring_manner(rng), shortest=2)
        settings["selectors"][index] = 2 * first, 2 * count, *scoring, -np.inf
    floor = rng.choice((-np.inf, -np.inf, 0, rng.uniform(0, 4)))
    settings["n_selectors"] = selectors
    settings["top"] = 0, selectors, *_scoring(rng, _scoring_manner(rng), shortest=10), floor
    settings["evasion"]["floor"] = -np.inf
    return Program(tiered.tiered_step, settings)


def _scoring_manner(rng: Random) -> tuple[str, float]:
    """How a selector forgets, and what it gives for a draw."""
    return rng.choices(("decay", "window", "drop"), (5, 3, 2))[0], rng.choice((0, 0, 0, -rng.uniform(0, 0.5)))


def _scoring(rng: Random, manner: tuple[str, float], shortest: int) -> tuple[int, list[float], list[float]]:
    """A selector's `window`, `kept` and `gains`."""
    (forgetting, draw), span = manner, log_uniform(rng, shortest, 1000)
    kept = [1.0 if forgetting == "window" else 1 - 1 / span] * 4
    if forgetting == "drop":
        kept[tiered.LOSS] = rng.choice((0, rng.uniform(0, 0.8)))
    return int(span) if forgetting == "window" and span <= tiered.LONGEST_WINDOW else 0, kept, [draw, 1, -1, 0]


def _geometric(rng: Random) -> Program:
    settings = _pooled_settings(geometric.GeometricSettings, rng, 2 * rng.randint(3, geometric.MAX_VIEWS))
    settings["horizon"], settings["decay"] = log_uniform(rng, 200, geometric.HORIZON), rng.uniform(0.45, 0.8)
    settings["recency"] = np.arange(1, geometric.HORIZON + 1) ** -rng.uniform(0, 1.2)
    for index, their_share in enumerate((1, 0, rng.uniform(0.4, 0.6))):
        settings["views"][index] = their_share, rng.random() < 0.15
    settings["views"][3] = rng.choice((0, 0.5, 0.5, 1)), True
    return Program(geometric.geometric_step, settings)


def _logistic(rng: Random) -> Program:
    count = rng.randint(4, logistic.MAX_LOGISTIC_MODELS)
    settings = _pooled_settings(logistic.LogisticSettings, rng, count)
    settings["window"], settings["replays"] = log_uniform(rng, 20, 500), rng.randint(1, 2)
    for model, label in zip(settings["models"], LABELS[:count], strict=False):
        model["label"], model["n_terms"] = label, rng.randint(8, logistic.MAX_TERMS)
        model["learning_rate"] = log_uniform(rng, 0.3, 1.5) / model["n_terms"]
        for term in model["terms"]:
            term[:] = (_features(rng, label[1], rng.choice((1, 2, 2, 3))) * 3)[:3]
    return Program(logistic.logistic_step, settings)


def _forest(rng: Random) -> Program:
    count = rng.randint(4, forest.MAX_TREES)
    settings = _pooled_settings(forest.ForestSettings, rng, count)
    settings["period"] = rng.randint(3, 8)
    for tree, label in zip(settings["trees"], (LABELS * 2)[:count], strict=False):
        tree["label"], tree["candidates"] = label, _features(rng, label[1], forest.CANDIDATES)
        tree["depth"], tree["window"] = rng.randint(2, forest.MAX_DEPTH), log_uniform(rng, 40, 400)
    return Program(forest.forest_step, settings)


def _features(rng: Random, anchor: int, count: int) -> list[int]:
    """Random features, mostly recent: plain moves for a plain label, and outcomes and steps for one with an anchor."""
    plain = anchor == examples.NO_ANCHOR

    def turn_to_be_drawn(feature: int) -> float:
        lag, kind = divmod(feature, examples.PER_LAG)
        return rng.expovariate(0.4**lag * (1 if (kind <= examples.MY_MOVE) == plain else 0.1))

    return sorted(range(examples.FEATURES), key=turn_to_be_drawn)[:count]


def _pooled_settings(record: Any, rng: Random, models: int) -> Any:
    settings = record.new()
    decays = rng.uniform(0.85, 0.95), rng.uniform(0.98, 0.998)
    settings["pooling"] = models, decays, rng.uniform(3, 7), log_uniform(rng, 4, 20)
    _evade_a_little(settings["evasion"], rng)
    return settings


def _evade_a_little(evasion: Any, rng: Random) -> None:
    evasion["random_opening"] = log_uniform(rng, 1, 30)
    evasion["random_share"] = rng.uniform(0, 0.2) if rng.random() < 0.5 else 0
    evasion["floor"] = -np.inf


def _any_reader(rng: Random) -> Program:
    """A bot of a strong family: never a forest or a shortlist, so that those can be held out of training."""
    return rng.choice((_thompson, _thompson, _geometric, _logistic))(rng)


def _part_time(rng: Random) -> Program:
    program = _any_reader(rng)
    evasion = program.settings["evasion"]
    evasion["random_share"], evasion["stretch"] = rng.uniform(0.25, 0.7), rng.choice((1, log_uniform(rng, 5, 100)))
    return program


def _wary(rng: Random) -> Program:
    program = _any_reader(rng)
    evasion = program.settings["evasion"]
    evasion["decay"], evasion["floor"] = 1 - log_uniform(rng, 0.01, 0.15), rng.uniform(-2, 2)
    return program


STRONG_FAMILIES: dict[str, Callable[[Random], Program]] = {
    "thompson": _thompson,
    "shortlist": _shortlist,
    "geometric": _geometric,
    "logistic": _logistic,
    "forest": _forest,
    "part-time": _part_time,
    "wary": _wary,
    "tiered": _tiered,
}
