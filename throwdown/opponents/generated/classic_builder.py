"""The families of generated bots, for rock-paper-scissors and Dynamite."""

from throwdown.engine.program import Program
from throwdown.game.rules import Rules
from throwdown.opponents.generated.builder import FAMILY_SHARES, BotBuilder, log_uniform
from throwdown.opponents.generated.classic import MAX_ROWS, ClassicSettings, classic_step
from throwdown.opponents.generated.dynamite import HABIT_FAMILIES
from throwdown.opponents.generated.random_predictors import random_predictor, random_table
from throwdown.opponents.generated.schedule import ANSWER, ODDS, SELECTION
from throwdown.predictors.names import GuessPlanner

UNIFORM_CLASSIC_SHARE = 0.4
"""Under Dynamite, the share of bots whose classic moves are plain random, as many real entries' are."""


class ClassicBuilder(BotBuilder):
    def __init__(self, rules: Rules, seed: int) -> None:
        super().__init__(ClassicSettings.new(), seed, moves=3, stake=1)
        self.rules, self.plan = rules, self.settings["plan"]
        self.planner = GuessPlanner(self.plan)

    def program(self) -> Program:
        return Program(classic_step, self.settings)

    def add_family(self, family: str) -> None:
        if family in HABIT_FAMILIES:
            HABIT_FAMILIES[family](self.settings["habit"], self.array_rng, self.rules)
            if self.rng.random() < UNIFORM_CLASSIC_SHARE:
                family = "chance"
            else:
                family = self.rng.choices(list(FAMILY_SHARES), list(FAMILY_SHARES.values()))[0]
        super().add_family(family)

    def table(self, drift: float = 0.0) -> None:
        rng = self.rng
        table = random_table(rng, rng.choice("mmt"), relative_chance=0.4)
        if rng.random() < 0.1 and table.count(",") < 2:
            table += f"{',' if 'after' in table else ' after '}clock{rng.randint(2, 7)}"
        source = self.planner.source(f"share {table}")
        odds = self._tactic(ODDS)["odds"]
        odds["table"] = list(self.plan["tables"]["source"][: self.plan["n_tables"]]).index(source)
        odds["drift"], odds["log_odds"] = drift, self._log_odds(MAX_ROWS) * (0.3 if drift else 1)

    def follower(self) -> None:
        self._blend("t", 1, ("top", "first", "first", "share", "share", "best", "rare"), (1, 1, 1, 1, 1, 0, 2))

    def introspector(self) -> None:
        self._blend("m", 1, ("top", "first", "share", "rare", "rare"), (0, 0, 1, 2, 2))

    def blender(self) -> None:
        self._blend("t", self.rng.randint(2, 8), self.rng.choice((("share",), ("share",), ("top",))), (1,) * 9 + (0, 2))

    def council(self, fewest: int = 1, most: int = 12) -> None:
        rng, selection = self.rng, self.settings["selection"]
        self._tactic(SELECTION)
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

    def _blend(self, side: str, count: int, readings: tuple[str, ...], rotations: tuple[int, ...]) -> None:
        rng, first = self.rng, int(self.plan["n_guesses"])
        for _ in range(count):
            self.planner.add_guess(random_predictor(rng, side, readings))
        threshold = rng.uniform(0.05, 0.4) if rng.random() < 0.2 else 0
        temperature = log_uniform(rng, 0.03, 0.6) if rng.random() < 0.3 else 0
        takes_surest, weighs_payoffs, rotation = rng.random() < 0.4, rng.random() < 0.3, rng.choice(rotations)
        self._tactic(ANSWER)["blend"] = first, count, takes_surest, threshold, temperature, weighs_payoffs, rotation
