"""The families of generated bots, for a game from a file."""

from throwdown.engine.program import Program
from throwdown.game.rules import Rules
from throwdown.opponents.general import answers as a
from throwdown.opponents.general import predictors as p
from throwdown.opponents.general.levels import MAX_RATES
from throwdown.opponents.generated import general as g
from throwdown.opponents.generated.builder import BotBuilder, log_uniform
from throwdown.opponents.generated.schedule import ANSWER, ODDS, SELECTION
from throwdown.opponents.responses import largest_payoff
from throwdown.search.matrix_game import equilibrium_mix


class GeneralBuilder(BotBuilder):
    def __init__(self, rules: Rules, seed: int) -> None:
        super().__init__(g.GeneralSettings.new(), seed, rules.moves, largest_payoff(rules.game))
        self.rules = rules
        self.specs: list[p.PredictorSpec] = []

    def program(self) -> Program:
        p.plan_predictors(self.settings["predictors"], self.specs, self.moves)
        knows_equilibrium = self.rng.random() < 0.5 and self.rules.is_zero_sum
        mix = equilibrium_mix(self.rules.game, self.rules.noise) if knows_equilibrium else 1
        self.settings["random_mix"][: self.moves] = mix
        return Program(g.general_step, self.settings)

    def table(self, drift: float = 0.0) -> None:
        rng, odds = self.rng, self._tactic(ODDS)["odds"]
        if rng.random() < 0.3:
            odds["anchor"] = rng.choice((g.MY_LAST, g.MY_LAST, g.THEIR_LAST))
            odds["by_outcome"], context = rng.random() < 0.5, (0, 0)
        else:
            odds["by_outcome"], context = rng.random() < 0.1, self._context(rng.choice((p.MINE, p.MINE, p.THEIRS)))
        odds["their_moves"], odds["my_moves"] = context
        odds["clock"], odds["drift"] = rng.randint(2, 7) if rng.random() < 0.1 else 1, drift
        rows = min(self.moves ** sum(context) * int(odds["clock"]) * (3 if odds["by_outcome"] else 1), g.MAX_ROWS)
        odds["log_odds"][:rows, : self.moves] = self._log_odds(rows) * (0.3 if drift else 1)

    def follower(self) -> None:
        reading = self.rng.choices((a.LIKELIEST, a.BEST_RESPONSE, a.SAMPLED, a.RAREST), (4, 4, 1, 1))[0]
        self._answer(p.THEIRS, 1, reading, self.rng.choice((1, 1, 1, 1, 1, 0, 2)))

    def introspector(self) -> None:
        reading = self.rng.choice((a.LIKELIEST, a.LIKELIEST, a.BEST_RESPONSE, a.RAREST, a.RAREST))
        self._answer(p.MINE, 1, reading, self.rng.choice((0, 0, 1, 2, 2)))

    def blender(self) -> None:
        count, reading = self.rng.randint(2, 6), self.rng.choice((a.BEST_RESPONSE, a.BEST_RESPONSE, a.LIKELIEST))
        self._answer(p.THEIRS, count, reading, self.rng.choice((1,) * 9 + (0, 2)))

    def council(self, fewest: int = 1, most: int = 12) -> None:
        rng, selection = self.rng, self.settings["selection"]
        self._tactic(SELECTION)
        specs = [self._predictor(p.THEIRS) for _ in range(int(log_uniform(rng, fewest, most + 1)))]
        if rng.random() < 0.7:
            specs = [each for spec in specs for each in (spec, spec._replace(target=p.MINE))]
        specs = list(dict.fromkeys(specs))[: p.MAX_PREDICTORS]
        selection["first"], selection["count"] = len(self.specs), len(specs)
        self.specs += specs
        for move in range(self.moves):
            selection["counters"][move] = rng.choice(self.rules.game.best_replies(move))
        selection["n_rates"] = rng.choice((1, 1, 2)) if most <= 12 else rng.randint(1, MAX_RATES)
        selection["decays"], selection["top_decay"] = [self._decay() for _ in range(MAX_RATES)], self._decay()
        selection["caution"] = rng.choice((-1e9, -1e9, 0, rng.uniform(0, 8) * self.stake))

    def _answer(self, target: int, count: int, reading: int, counters: int) -> None:
        rng = self.rng
        pooling = rng.choice((a.SUMMED, a.SUMMED, a.SUREST, a.FIRST_WITH_AN_IDEA))
        temperature = log_uniform(rng, 0.03, 0.5) * self.stake if rng.random() < 0.3 else 0
        # A best response is already the first counter.
        counters = max(counters - (reading == a.BEST_RESPONSE), 0)
        self._tactic(ANSWER)["answer"] = len(self.specs), count, pooling, reading, counters, temperature
        self.specs += [self._predictor(target) for _ in range(count)]

    def _predictor(self, target: int) -> p.PredictorSpec:
        rng = self.rng
        kind = rng.choices((p.TABLE, p.REPEAT, p.WINDOW), (6, 2.5, 1.5))[0]
        if kind == p.TABLE:
            decay = rng.choices((1, 0, 1 - log_uniform(rng, 0.01, 0.5)), (5, 1, 4))[0]
            return p.PredictorSpec(kind, target, *self._context(target), decay)
        if kind == p.REPEAT:
            return p.PredictorSpec(kind, target, stream=rng.choice(p.STREAMS), length=rng.choice((3, 5, 7, 14, 14)))
        return p.PredictorSpec(kind, target, length=rng.choice((1, 1, 2, 3, 5, 7, 10, 20, 30, 50, 100, 200)))

    def _context(self, side: int) -> tuple[int, int]:
        """How many of their last moves and of mine. Contexts are shorter where more moves make them rarer."""
        lengths = [length for length in range(5) if self.moves**length <= g.MAX_ROWS]
        length = self.rng.choices(lengths, (3, 4, 3, 1.5, 1.5)[: len(lengths)])[0]
        own = self.rng.choices((length, (length + 1) // 2, 0), (5, 4, 2))[0]
        return (own, length - own) if side == p.THEIRS else (length - own, own)
