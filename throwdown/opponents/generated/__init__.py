"""Generated bots: a new one for every match, from a family and a seed."""

from collections.abc import Sequence
from random import Random
from typing import Any

from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game.rules import Rules
from throwdown.opponents.generated.dynamite import HABIT_FAMILIES
from throwdown.opponents.generated.families import CLASSIC_FAMILIES, Cook
from throwdown.opponents.generated.recipe import Recipe, generated_step
from throwdown.support.errors import InputError, unknown
from throwdown.support.seeds import derive_seed

UNIFORM_CLASSIC_SHARE = 0.4
"""Under Dynamite, the share of bots whose classic moves are plain random, as many real entries' are."""


def family_shares(rules: Rules) -> dict[str, float]:
    """Under Dynamite a family is a habit with dynamite and water, and the classic moves come from any classic one."""
    if rules.has_dynamite:
        return dict.fromkeys(HABIT_FAMILIES, 1 / len(HABIT_FAMILIES))
    return {family: share for family, (_, share) in CLASSIC_FAMILIES.items()}


class GeneratedEntrant(CompiledEntrant):
    format = "generated"

    def __init__(self, family: str) -> None:
        families: Sequence[str] = [*CLASSIC_FAMILIES, *HABIT_FAMILIES]
        if family not in families:
            raise unknown("family of generated bots", family, families)
        self.family, self.name = family, f"generated:{family}"

    def check_rules(self, rules: Rules) -> None:
        if self.family in HABIT_FAMILIES and not rules.has_dynamite:
            raise InputError(f'"{self.name}" plays only dynamite rules; try --rules dynamite')

    def program(self, rules: Rules, seed: int) -> Program:
        recipe: Any = Recipe.new()
        cook = Cook(recipe, derive_seed(seed, "recipe"))
        if self.family in CLASSIC_FAMILIES:
            CLASSIC_FAMILIES[self.family][0](cook)
        else:
            HABIT_FAMILIES[self.family](recipe["habit"], cook.array_rng, rules)
            _any_classic_family(cook.rng)(cook)
        cook.season()
        return Program(generated_step, recipe)


def _any_classic_family(rng: Random) -> Any:
    if rng.random() < UNIFORM_CLASSIC_SHARE:
        return Cook.chance
    fillers, shares = zip(*CLASSIC_FAMILIES.values(), strict=True)
    return rng.choices(fillers, shares)[0]
