"""The families of generated bots that play any game."""

from random import Random
from typing import Any

import numpy as np

from throwdown.engine.program import Program
from throwdown.game.rules import Rules
from throwdown.opponents.generated import schedule as s
from throwdown.opponents.generated.dynamite import HABIT_FAMILIES
from throwdown.opponents.generated.random_predictors import log_uniform, random_predictor, random_table
from throwdown.opponents.generated.tactics import MAX_ROWS, ODDS_CELLS, GeneratedSettings, generated_step
from throwdown.predictors.names import GuessPlanner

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
UNIFORM_CLASSIC_SHARE = 0.4
"""Under Dynamite, the share of bots whose classic moves are plain random, as many real entries' are."""


class BotBuilder:
    """Adds random tactics and quirks to a zeroed settings record."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self.rules, self.moves = rules, 3 if rules.has_dynamite else rules.moves
        settings: Any = GeneratedSettings.new()
        self.settings, self.schedule, self.plan = settings, settings["schedule"], settings["plan"]
        self.rng, self.array_rng, self.planner = Random(seed), np.random.default_rng(seed), GuessPlanner(self.plan)

    def program(self) -> Program:
        is_solved = self.rules.is_zero_sum and not self.rules.game.has_classic_moves
        self.settings["knows_equilibrium"] = is_solved and self.rng.random() < 0.5
        return Program(generated_step, self.settings)

    def add_family(self, family: str) -> None:
        if family in HABIT_FAMILIES:
            HABIT_FAMILIES[family](self.settings["habit"], self.array_rng, self.rules)
            if self.rng.random() < UNIFORM_CLASSIC_SHARE:
                family = "chance"
            else:
                family = self.rng.choices(list(FAMILY_SHARES), list(FAMILY_SHARES.values()))[0]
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

    def table(self, drift: float = 0.0) -> None:
        """Draws its move by odds that depend on the last few rounds."""
        rng = self.rng
        table = random_table(rng, rng.choice("mmt"), relative_chance=0.4)
        if rng.random() < 0.1 and table.count(",") < 2:
            table += f"{',' if 'after' in table else ' after '}clock{rng.randint(2, 7)}"
        source = self.planner.source(f"share {table}")
        odds = self._tactic(s.ODDS)["odds"]
        odds["table"] = list(self.plan["tables"]["source"][: self.plan["n_tables"]]).index(source)
        odds["drift"], odds["rows"] = drift, min(MAX_ROWS, ODDS_CELLS // self.moves)
        log_odds = self._log_odds(int(odds["rows"])).ravel()
        odds["log_odds"][: len(log_odds)] = log_odds * (0.3 if drift else 1)

    def drift(self) -> None:
        self.table(drift=log_uniform(self.rng, 0.03, 0.8))

    def follower(self) -> None:
        """Answers one predictor of the opponent."""
        self._blend("t", 1, ("top", "first", "first", "share", "share", "best", "rare"), (1, 1, 1, 1, 1, 0, 2))

    def introspector(self) -> None:
        """Acts on a predictor of itself: to even out its own moves, or to outwit whoever models it."""
        self._blend("m", 1, ("top", "first", "share", "rare", "rare"), (0, 0, 1, 2, 2))

    def blender(self) -> None:
        """Answers several predictors at once."""
        self._blend("t", self.rng.randint(2, 8), self.rng.choice((("share",), ("share",), ("top",))), (1,) * 9 + (0, 2))

    def council(self, fewest: int = 1, most: int = 12) -> None:
        """Plays whichever of its predictors' strategies has paid best."""
        rng, selection = self.rng, self.settings["selection"]
        self._tactic(s.SELECTION)
        selection["first"] = self.plan["n_guesses"]
        both_views = rng.random() < 0.7
        for _ in range(int(log_uniform(rng, fewest, most + 1))):
            name = random_predictor(rng, "t", ("top", "top", "top", "first", "best"))
            self.planner.add_guess(name)
            if both_views and not name.startswith("echo"):
                self.planner.add_guess(name.replace(" t", " m", 1))
        selection["count"] = self.plan["n_guesses"] - selection["first"]
        selection["n_selectors"] = rng.choice((1, 1, 1, 2, 4)) if most <= 12 else rng.randint(1, 6)
        for index in range(selection["n_selectors"]):
            mirrors = index > 0 and rng.random() < 0.2
            selection["selectors"][index] = self._decay(), rng.random() < 0.15, rng.random() < 0.25, mirrors
        selection["top_decay"], selection["caution"] = self._decay(), rng.choice((-1, -1, 0, rng.uniform(0, 8)))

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
            schedule["bails_at"], schedule["bails_for_good"] = (
                log_uniform(rng, 5, 120) * self.rules.scale,
                rng.random() < 0.4,
            )

    def _blend(self, side: str, count: int, readings: tuple[str, ...], rotations: tuple[int, ...]) -> None:
        rng, first = self.rng, int(self.plan["n_guesses"])
        for _ in range(count):
            self.planner.add_guess(random_predictor(rng, side, readings))
        threshold = rng.uniform(0.05, 0.4) if rng.random() < 0.2 else 0
        temperature = log_uniform(rng, 0.03, 0.6) if rng.random() < 0.3 else 0
        takes_surest, weighs_payoffs, rotation = rng.random() < 0.4, rng.random() < 0.3, rng.choice(rotations)
        self._tactic(s.ANSWER)["blend"] = first, count, takes_surest, threshold, temperature, weighs_payoffs, rotation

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
