"""The families of generated bots for a dilemma, after the kinds of strategy in its literature."""

import functools
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from throwdown.engine.program import Program
from throwdown.game.moves import cooperative_move
from throwdown.game.payoffs import PayoffTable
from throwdown.game.rules import Rules
from throwdown.opponents.bot import cooperation_first
from throwdown.opponents.generated.dilemma import random_rules as r
from throwdown.opponents.generated.dilemma import step as s
from throwdown.opponents.generated.random_predictors import log_uniform

DILEMMA_SHARES = {
    "unconditional": 0.08,
    "memory-one": 0.08,
    "zero-determinant": 0.03,
    "lookup": 0.07,
    "machine": 0.1,
    "retaliator": 0.15,
    "watcher": 0.09,
    "prober": 0.06,
    "handshake": 0.03,
    "learner": 0.05,
    "moody": 0.07,
    "committee": 0.04,
    "persuadable": 0.11,
    "planner": 0.04,
}
"""Each family's share of the generated bots. Each is a method of `DilemmaBuilder`."""


class DilemmaBuilder:
    """Adds random rules and quirks to a zeroed settings record."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self.rng, payoffs = Random(seed), rules.game.in_units
        self.settings: Any = s.DilemmaSettings.new(cooperate=cooperative_move(payoffs), payoffs=_scaled(payoffs))

    def program(self) -> Program:
        return Program(s.dilemma_step, self.settings)

    def add_family(self, family: str) -> None:
        getattr(self, family.replace("-", "_"))()

    def unconditional(self) -> None:
        self._add(self.rng.choice((r.constant, r.cycle)))

    def memory_one(self) -> None:
        self._add(r.memory_one)

    def zero_determinant(self) -> None:
        self._add(functools.partial(r.zero_determinant, payoffs=self.settings["payoffs"].tolist()))

    def lookup(self) -> None:
        self._add(r.lookup)

    def machine(self) -> None:
        self._add(r.machine)

    def retaliator(self) -> None:
        self._add(r.retaliator)

    def watcher(self) -> None:
        self._add(r.watcher)

    def learner(self) -> None:
        self._add(r.learner)

    def persuadable(self) -> None:
        """Half of them test the other early on, and all can be won back."""
        rng = self.rng
        self._add(r.persuadable)
        if rng.random() < 0.5:
            self._script([1] * rng.choice((1, 1, 2, 3)), start=rng.choice((0, r.whole(rng, 1, 40))))

    def planner(self) -> None:
        self._add(r.planner)

    def prober(self) -> None:
        """Defects to see what happens, and exploits whoever does not hit back."""
        rng = self.rng
        self._add(r.reciprocator, r.exploiter)
        self.settings["choice"], self.settings["relents"] = s.PROBE, rng.random() < 0.5
        probe = [1, *self._random_moves(r.whole(rng, 1, 10) - 1), rng.random() < 0.2]
        self._script(probe, start=rng.choice((0, 0, 1, r.whole(rng, 2, 60))))

    def handshake(self) -> None:
        """Opens with a signal, and is friendly only to whoever answers it rightly: most often, with the same."""
        rng = self.rng
        self._add(r.reciprocator, rng.choice((r.exploiter, r.exploiter, r.any_rule)))
        signal = self._random_moves(r.whole(rng, 2, 7))
        signal[rng.randrange(len(signal))] = 1
        password = rng.choice((signal, signal, [0, *signal[:-1]], self._random_moves(len(signal))))
        self._script(signal)
        self.settings["choice"], self.settings["script"]["password"] = s.HANDSHAKE, int("".join(map(str, password)), 2)

    def moody(self) -> None:
        """Changes its rule: when provoked enough, by the clock, when it earns too little, or when it is ignored."""
        rng, settings = self.rng, self.settings
        settings["choice"] = choice = rng.choice((s.TRIGGER, s.IN_TURN, s.WHEN_POOR, s.WHEN_IGNORED))
        settings["period"] = (
            r.whole(rng, 1, 10) if choice == s.TRIGGER else r.whole(rng, 5, 100 if choice == s.IN_TURN else 30)
        )
        if choice == s.WHEN_IGNORED:
            self._add(r.reciprocator, r.exploiter)
            settings["threshold"] = rng.uniform(0.1, 0.5)
        else:
            self._add(rng.choice((r.reciprocator, r.any_rule)), *[r.any_rule] * rng.choice((1, 1, 2, 3)))
            settings["threshold"] = rng.uniform(0.5, 0.99)

    def committee(self) -> None:
        """Asks several rules, and goes by their vote, by lot, or by whose moves would have paid best."""
        rng = self.rng
        self._add(*[rng.choice((r.any_rule, r.any_rule, r.reciprocator))] * rng.randint(2, s.MAX_RULES))
        self.settings["choice"] = rng.choice((s.VOTE, s.VOTE, s.BY_LOT, s.BEST_SO_FAR, s.BEST_SO_FAR))
        self.settings["threshold"] = rng.choice((0.5, rng.uniform(0.1, 0.9)))

    def add_quirks(self) -> None:
        """Add what any family may have: a set opening, lapses either way, and doing the opposite."""
        rng, settings = self.rng, self.settings
        if not settings["script"]["length"] and rng.random() < 0.25:
            openings = (
                [1],
                [1],
                [0] * r.whole(rng, 2, 20),
                [0] * r.whole(rng, 2, 20),
                self._random_moves(r.whole(rng, 2, 12)),
            )
            self._script(rng.choice(openings))
        if rng.random() < 0.1:
            settings["sneakiness"] = log_uniform(rng, 0.01, 0.3)
        elif rng.random() < 0.03:
            settings["souring"] = log_uniform(rng, 0.0003, 0.01)
        if rng.random() < 0.12:
            settings["generosity"] = log_uniform(rng, 0.03, 0.5)
        if rng.random() < 0.04:
            settings["rules"][0]["is_contrary"] = True

    def _add(self, *fillers: Callable[[Random, Any], None]) -> None:
        self.settings["n_rules"] = len(fillers)
        for index, fill in enumerate(fillers):
            fill(self.rng, self.settings["rules"][index])

    def _script(self, moves: Sequence[int], start: int = 0) -> None:
        script = self.settings["script"]
        script["start"], script["length"], script["is_forgotten"] = start, len(moves), self.rng.random() < 0.4
        script["moves"][: len(moves)] = moves

    def _random_moves(self, count: int) -> list[int]:
        return self.rng.choices((0, 1), k=count)


@functools.lru_cache(maxsize=16)
def _scaled(payoffs: PayoffTable) -> Any:
    """The table from 0 to 1, with cooperation first."""
    table = np.array(cooperation_first(payoffs), float)
    return (table - table.min()) / (np.ptp(table) or 1)
