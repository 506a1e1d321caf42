"""Breeding: generated bots play each other, and those that score well take the place of those that do not.

Bots as they are drawn are easy to exploit, so they teach a learner to try it on everyone. Bred ones hit back.
"""

from collections import defaultdict
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import numpy as np

from throwdown.engine.compiled_match import LOG_ROWS, play_programs
from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game.rules import Rules
from throwdown.opponents.generated import GeneratedEntrant
from throwdown.support.errors import InputError
from throwdown.support.seeds import SEED_BITS, derive_seed

PAIRINGS = 3
"""How many times a generation is paired off. Each bot plays twice as many matches."""
NEWCOMERS = 0.1
"""The share of each generation that is drawn afresh."""
MAX_ROUNDS = 1000
"""Longer matches are scored after this many rounds."""
MAX_KEPT_BYTES = 10_000
"""A bred bot that is larger is built again for each match."""


class Recipe(NamedTuple):
    """One generated bot: `generated:FAMILY:seed=SEED`."""

    family: str
    seed: int


class BredFamily(GeneratedEntrant):
    """A family whose bot for each match is one of those that were bred."""

    def __init__(self, family: str, seeds: list[int], rules: Rules) -> None:
        super().__init__(family)
        self.seeds, self._rules = seeds, rules
        self._built: dict[int, _BuiltBot] = {}
        """Under the rules that they were bred for. Others may be drawn anew for every match."""

    def program(self, rules: Rules, seed: int) -> Program:
        chosen = self.seeds[derive_seed(seed, "bred") % len(self.seeds)]
        is_kept = rules.game == self._rules.game
        bot = (is_kept and self._built.get(chosen)) or _BuiltBot(Recipe(self.family, chosen), rules)
        if is_kept and bot.settings.nbytes <= MAX_KEPT_BYTES:
            self._built[chosen] = bot
        return bot.program(rules, seed)


def bred_families(generations: list[list[Recipe]], rules: Rules) -> dict[GeneratedEntrant, float]:
    """The bots of all these generations by family, with how many each family has."""
    seeds = defaultdict(list)
    for generation in generations:
        for recipe in generation:
            seeds[recipe.family].append(recipe.seed)
    return {BredFamily(family, seeds[family], rules): len(seeds[family]) for family in sorted(seeds)}


def breed(shares: Mapping[str, float], rules: Rules, size: int, generations: int, seed: int) -> list[list[Recipe]]:
    """The bots as drawn, and then each generation that is bred from them.

    Args:
        shares: The families to draw from, with a weight each.
        rules: The rules that they play each other under.
        size: How many bots a generation has.
        generations: How many are bred.
        seed: The same seed gives the same bots.
    """
    if not rules.game.is_symmetric:
        raise InputError("breeding needs a symmetric game, in which any bot can meet any other")
    rng = Random(derive_seed(seed, "breeding"))

    def drawn(count: int) -> list[Recipe]:
        families = rng.choices(list(shares), list(shares.values()), k=count)
        return [Recipe(family, rng.getrandbits(SEED_BITS)) for family in families]

    history, newcomers = [drawn(size)], round(NEWCOMERS * size)
    built: dict[Recipe, _BuiltBot] = {}
    for _ in range(generations):
        built = {recipe: built.get(recipe) or _BuiltBot(recipe, rules) for recipe in dict.fromkeys(history[-1])}
        utilities = _utilities([built[recipe] for recipe in history[-1]], rules, rng)
        # A bot's chance goes by its rank, so that the size of the game's payoffs does not matter.
        ranked = [history[-1][index] for index in np.argsort(utilities, kind="stable")]
        history.append(rng.choices(ranked, range(1, size + 1), k=size - newcomers) + drawn(newcomers))
    return history


class _BuiltBot(CompiledEntrant):
    """A bot that is built once for all its matches, since building takes longer than a match."""

    def __init__(self, recipe: Recipe, rules: Rules) -> None:
        program = GeneratedEntrant(recipe.family).program(rules, recipe.seed)
        self.step, self.settings = program.step, program.settings

    def program(self, rules: Rules, seed: int) -> Program:
        return Program(self.step, self.settings)


def _utilities(bots: list[_BuiltBot], rules: Rules, rng: Random) -> list[float]:
    """Each bot's total over its matches with random others."""
    totals, log = [0.0] * len(bots), np.zeros((LOG_ROWS, min(rules.rounds, MAX_ROUNDS)), np.int8)
    for _ in range(PAIRINGS):
        order = rng.sample(range(len(bots)), len(bots))
        for first, second in zip(order, order[1:] + order[:1], strict=True):
            figures, _, _ = play_programs((bots[first], bots[second]), rules, rng.getrandbits(SEED_BITS), log)
            # A match that happens to last longer must not count for more.
            score = [points / figures[0] for points in figures[1]] if rules.ends_by_chance else figures[1]
            totals[first] += rules.utility(*score)
            totals[second] += rules.utility(*score[::-1])
    # Rounded, so that bots that are level stay so in any units.
    return [round(total / rules.scale, 6) for total in totals]
