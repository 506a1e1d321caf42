"""The families of generated bots. Each fills a recipe at random."""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from throwdown.opponents.generated import recipe as r
from throwdown.opponents.generated.predictors import log_uniform, random_predictor, random_table
from throwdown.predictors.names import GuessPlanner


class Cook:
    """Adds random tactics and quirks to a zeroed `Recipe`."""

    def __init__(self, recipe: Any, seed: int) -> None:
        self.recipe, self.rng = recipe, Random(seed)
        self.array_rng = np.random.default_rng(seed)
        self.planner = GuessPlanner(recipe["plan"])

    def cycle(self) -> None:
        length = int(log_uniform(self.rng, 1, 40))
        moves = np.repeat(self.array_rng.integers(0, 3, length), self.rng.choice((1, 1, 1, 1, 2, 3, 5, 10, 25)))
        self._script(moves)

    def phrases(self) -> None:
        """A long script that reuses a few motifs, as text or a person's keystrokes do."""
        lengths = self.array_rng.integers(1, 8, int(log_uniform(self.rng, 3, 80)))
        motifs = [self.rng.choices(range(3), k=length) for length in lengths]
        chosen = self.rng.choices(motifs, [1 / (rank + 1) for rank in range(len(motifs))], k=300)
        self._script([move for motif in chosen for move in motif][: r.MAX_SCRIPT])

    def table(self, drift: float = 0.0) -> None:
        rng = self.rng
        table = random_table(rng, rng.choice("mmt"), relative_chance=0.4)
        if rng.random() < 0.1 and table.count(",") < 2:
            table += f"{',' if 'after' in table else ' after '}clock{rng.randint(2, 7)}"
        source = self.planner.source(f"share {table}")
        # The rows may be sure of one move, rule one out, or merely lean.
        shape = r.MAX_ROWS, 3
        if rng.random() < 0.5:
            log_odds = self.array_rng.normal(0, log_uniform(rng, 0.15, 4), shape)
        else:
            singled_out = np.eye(3)[self.array_rng.integers(0, 3, r.MAX_ROWS)]
            log_odds = singled_out * rng.choice((-1, 1, 1)) * log_uniform(rng, 0.4, 20)
        chart = self._tactic(r.TABLE)["chart"]
        chart["table"] = list(self.recipe["plan"]["tables"]["source"][: self.recipe["plan"]["n_tables"]]).index(source)
        chart["drift"], chart["log_odds"] = drift, log_odds * (0.3 if drift else 1)

    def drifting_table(self) -> None:
        self.table(drift=log_uniform(self.rng, 0.03, 0.8))

    def follower(self) -> None:
        """Answers one predictor of the opponent."""
        self._blend("t", 1, ("top", "first", "first", "share", "share", "best", "rare"), (1, 1, 1, 1, 1, 0, 2))

    def introspector(self) -> None:
        """Acts on a predictor of itself: to even out its own moves, or to outwit whoever models it."""
        self._blend("m", 1, ("top", "first", "share", "rare", "rare"), (0, 0, 1, 2, 2))

    def blender(self) -> None:
        self._blend("t", self.rng.randint(2, 8), self.rng.choice((("share",), ("share",), ("top",))), (1,) * 9 + (0, 2))

    def council(self, fewest: int = 1, most: int = 12) -> None:
        rng, council = self.rng, self.recipe["council"]
        self._tactic(r.COUNCIL)
        council["first"] = self.recipe["plan"]["n_guesses"]
        both_views = rng.random() < 0.7
        for _ in range(int(log_uniform(rng, fewest, most + 1))):
            name = random_predictor(rng, "t", ("top", "top", "top", "first", "best"))
            self.planner.add_guess(name)
            if both_views and not name.startswith("echo"):
                self.planner.add_guess(name.replace(" t", " m", 1))
        council["count"] = self.recipe["plan"]["n_guesses"] - council["first"]
        council["n_selectors"] = rng.choice((1, 1, 1, 2, 4)) if most <= 12 else rng.randint(1, 6)
        for index in range(council["n_selectors"]):
            mirrors = index > 0 and rng.random() < 0.2
            council["selectors"][index] = self._decay(), rng.random() < 0.15, rng.random() < 0.25, mirrors
        council["top_decay"], council["caution"] = self._decay(), rng.choice((-1, -1, 0, rng.uniform(0, 8)))

    def ensemble(self) -> None:
        self.council(12, 30)

    def patchwork(self) -> None:
        """Moves between several tactics."""
        rng = self.rng
        simple = self.cycle, self.table, self.follower, self.introspector, self.blender, self.chance
        for add in rng.choices(simple, (1, 2, 3, 1, 1, 1), k=rng.randint(2, r.MAX_TACTICS)):
            add()
        switching = rng.choice((r.IN_TURN, r.AT_RANDOM, r.WHEN_LOSING, r.BEST_SO_FAR, r.BEST_SO_FAR))
        quick = switching in (r.IN_TURN, r.AT_RANDOM) and rng.random() < 0.3
        self.recipe["switching"], self.recipe["spell"] = switching, 1 if quick else int(log_uniform(rng, 3, 200))

    def chance(self) -> None:
        self._tactic(r.BLEND)

    def season(self) -> None:
        """The quirks that any family may have."""
        rng, recipe = self.rng, self.recipe
        recipe["noise"] = rng.choices((0, rng.uniform(0, 0.3), rng.uniform(0.3, 0.9)), (6, 2, 2))[0]
        if rng.random() < 0.15:
            recipe["random_opening"] = log_uniform(rng, 2, 100)
        if rng.random() < 0.15:
            recipe["bails_at"], recipe["bails_for_good"] = log_uniform(rng, 5, 120), rng.random() < 0.4

    def _script(self, moves: Any) -> None:
        script = self._tactic(r.SCRIPT)["script"]
        script["length"] = len(moves)
        script["moves"][: len(moves)] = moves

    def _blend(self, side: str, count: int, readings: tuple[str, ...], rotations: tuple[int, ...]) -> None:
        rng, first = self.rng, int(self.recipe["plan"]["n_guesses"])
        for _ in range(count):
            self.planner.add_guess(random_predictor(rng, side, readings))
        threshold = rng.uniform(0.05, 0.4) if rng.random() < 0.2 else 0
        temperature = log_uniform(rng, 0.03, 0.6) if rng.random() < 0.3 else 0
        takes_surest, weighs_payoffs, rotation = rng.random() < 0.4, rng.random() < 0.3, rng.choice(rotations)
        self._tactic(r.BLEND)["blend"] = first, count, takes_surest, threshold, temperature, weighs_payoffs, rotation

    def _tactic(self, style: int) -> Any:
        tactic = self.recipe["tactics"][self.recipe["n_tactics"]]
        self.recipe["n_tactics"] += 1
        tactic["style"] = style
        return tactic

    def _decay(self) -> float:
        return 1.0 if self.rng.random() < 0.25 else 1 - log_uniform(self.rng, 0.005, 0.4)


# Each family, and its share of the generated bots.
CLASSIC_FAMILIES: dict[str, tuple[Callable[[Cook], None], float]] = {
    "cycle": (Cook.cycle, 0.04),
    "phrases": (Cook.phrases, 0.03),
    "table": (Cook.table, 0.14),
    "drift": (Cook.drifting_table, 0.07),
    "follower": (Cook.follower, 0.15),
    "introspector": (Cook.introspector, 0.05),
    "blender": (Cook.blender, 0.13),
    "council": (Cook.council, 0.17),
    "ensemble": (Cook.ensemble, 0.07),
    "patchwork": (Cook.patchwork, 0.15),
}
