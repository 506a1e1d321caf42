"""The families of generated bots, and what they share under every game."""

import math
from abc import ABC, abstractmethod
from random import Random
from typing import Any

import numpy as np

from throwdown.opponents.generated import schedule as s

FAMILY_SHARES = {
    "cycle": 0.04,
    "phrases": 0.03,
    "table": 0.14,
    "drift": 0.07,
    "follower": 0.15,
    "introspector": 0.05,
    "blender": 0.13,
    "council": 0.17,
    "ensemble": 0.07,
    "patchwork": 0.15,
}
"""Each family's share of the generated bots. Each is a method of `BotBuilder`."""


def log_uniform(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


class BotBuilder(ABC):
    """Adds random tactics and quirks to a zeroed settings record."""

    def __init__(self, settings: Any, seed: int, moves: int, stake: float) -> None:
        """`stake` is the points for the best win."""
        self.settings, self.schedule, self.moves, self.stake = settings, settings["schedule"], moves, stake
        self.rng, self.array_rng = Random(seed), np.random.default_rng(seed)

    def add_family(self, family: str) -> None:
        getattr(self, family)()

    def cycle(self) -> None:
        moves = self.array_rng.integers(0, self.moves, int(log_uniform(self.rng, 1, 40)))
        self._script(np.repeat(moves, self.rng.choice((1, 1, 1, 1, 2, 3, 5, 10, 25))))

    def phrases(self) -> None:
        """A long script that reuses a few motifs, as text or a person's keystrokes do."""
        lengths = self.array_rng.integers(1, 8, int(log_uniform(self.rng, 3, 80)))
        motifs = [self.rng.choices(range(self.moves), k=length) for length in lengths]
        chosen = self.rng.choices(motifs, [1 / (rank + 1) for rank in range(len(motifs))], k=300)
        self._script([move for motif in chosen for move in motif][: s.MAX_SCRIPT])

    @abstractmethod
    def table(self, drift: float = 0.0) -> None:
        """Draws its move by odds that depend on the last few rounds."""

    def drift(self) -> None:
        self.table(drift=log_uniform(self.rng, 0.03, 0.8))

    @abstractmethod
    def follower(self) -> None:
        """Answers one predictor of the opponent."""

    @abstractmethod
    def introspector(self) -> None:
        """Acts on a predictor of itself: to even out its own moves, or to outwit whoever models it."""

    @abstractmethod
    def blender(self) -> None:
        """Answers several predictors at once."""

    @abstractmethod
    def council(self, fewest: int = 1, most: int = 12) -> None:
        """Plays whichever of its predictors' strategies has paid best."""

    def ensemble(self) -> None:
        self.council(12, 30)

    def patchwork(self) -> None:
        """Moves between several tactics."""
        rng = self.rng
        simple = self.cycle, self.table, self.follower, self.introspector, self.blender, self.chance
        for add in rng.choices(simple, (1, 2, 3, 1, 1, 1), k=rng.randint(2, s.MAX_TACTICS)):
            add()
        switching = rng.choice((s.IN_TURN, s.AT_RANDOM, s.WHEN_LOSING, s.BEST_SO_FAR, s.BEST_SO_FAR))
        quick = switching in (s.IN_TURN, s.AT_RANDOM) and rng.random() < 0.3
        self.schedule["switching"], self.schedule["period"] = switching, 1 if quick else int(log_uniform(rng, 3, 200))

    def chance(self) -> None:
        """An answer to no predictors, which is a random move."""
        self._tactic(s.ANSWER)

    def add_quirks(self) -> None:
        """Add what any family may have: noise, a random opening, and random play when far behind."""
        rng, schedule = self.rng, self.schedule
        schedule["noise"] = rng.choices((0, rng.uniform(0, 0.3), rng.uniform(0.3, 0.9)), (6, 2, 2))[0]
        if rng.random() < 0.15:
            schedule["random_opening"] = log_uniform(rng, 2, 100)
        if rng.random() < 0.15:
            schedule["bails_at"], schedule["bails_for_good"] = log_uniform(rng, 5, 120) * self.stake, rng.random() < 0.4

    def _script(self, moves: Any) -> None:
        script = self._tactic(s.SCRIPT)["script"]
        script["length"] = len(moves)
        script["moves"][: len(moves)] = moves

    def _log_odds(self, rows: int) -> Any:
        """Random rows of log odds. They may be sure of one move, rule one out, or merely lean."""
        if self.rng.random() < 0.5:
            return self.array_rng.normal(0, log_uniform(self.rng, 0.15, 4), (rows, self.moves))
        singled_out = np.eye(self.moves)[self.array_rng.integers(0, self.moves, rows)]
        return singled_out * self.rng.choice((-1, 1, 1)) * log_uniform(self.rng, 0.4, 20)

    def _tactic(self, style: int) -> Any:
        tactic = self.settings["tactics"][self.schedule["n_tactics"]]
        self.schedule["n_tactics"] += 1
        tactic["style"] = style
        return tactic

    def _decay(self) -> float:
        return 1.0 if self.rng.random() < 0.25 else 1 - log_uniform(self.rng, 0.005, 0.4)
