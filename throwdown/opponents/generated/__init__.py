"""Generated bots: a new one for every match, from a family and a seed."""

from random import Random

from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game.payoffs import CLASSIC
from throwdown.game.rules import Rules
from throwdown.opponents.bot import Plays
from throwdown.opponents.generated.builder import FAMILY_SHARES, BotBuilder
from throwdown.opponents.generated.dilemma.families import DILEMMA_SHARES, DilemmaBuilder
from throwdown.opponents.generated.dynamite import HABIT_FAMILIES
from throwdown.opponents.generated.strong.families import STRONG_FAMILIES
from throwdown.support.errors import InputError, option, require_range, unknown
from throwdown.support.seeds import SEED_BITS, derive_seed
from throwdown.support.specs import split_spec, typed_parameters


def family_shares(rules: Rules) -> dict[str, float]:
    """Each family's share of the generated bots. Dynamite has families of its own, and so have the dilemmas."""
    if rules.has_dynamite:
        return dict.fromkeys(HABIT_FAMILIES, 1 / len(HABIT_FAMILIES))
    return dict(DILEMMA_SHARES if Plays.TWO_MOVES.covers(rules.game) else FAMILY_SHARES)


class GeneratedEntrant(CompiledEntrant):
    format = "generated"

    def __init__(self, family: str) -> None:
        """`drift` is a new bot for every match, and `drift:seed=3` always the same one."""
        if "=" in family.partition(":")[0]:
            raise InputError(f'"generated:{family}" names no family; write, say, generated:drift:seed=3')
        self.family, given = split_spec(family)
        families = [*FAMILY_SHARES, *HABIT_FAMILIES, *STRONG_FAMILIES, *DILEMMA_SHARES]
        if self.family not in families:
            raise unknown("family of generated bots", self.family, families)
        self.name, self.seed = f"generated:{self.family}", None
        if given:
            self.seed = typed_parameters(self.name, given, {"seed": 0})["seed"]
            require_range(f'"seed" of "{self.name}"', self.seed, 0, 2**SEED_BITS - 1)
            self.name += f":seed={self.seed}"

    def check_rules(self, rules: Rules) -> None:
        if self.family in HABIT_FAMILIES and not rules.has_dynamite:
            raise InputError(f'"{self.name}" plays only dynamite rules; try {option("rules", "dynamite")}')
        if self.family in STRONG_FAMILIES and rules.game != CLASSIC:
            raise InputError(f'"{self.name}" plays only rock-paper-scissors; try {option("rules", "classic")}')
        if self.family in DILEMMA_SHARES and not Plays.TWO_MOVES.covers(rules.game):
            raise InputError(
                f'"{self.name}" plays only {Plays.TWO_MOVES.value} rules; try {option("rules", "dilemma")}'
            )

    def fingerprint(self) -> str:
        return f"generated:generated:{self.family}" + ("" if self.seed is None else f":seed={self.seed}")

    def revision(self, rules: Rules) -> str:
        return "2" * (self.family in FAMILY_SHARES and not rules.game.has_classic_moves)

    def program(self, rules: Rules, seed: int) -> Program:
        self.check_rules(rules)
        seed = derive_seed(seed if self.seed is None else self.seed, "recipe")
        if self.family in STRONG_FAMILIES:
            return STRONG_FAMILIES[self.family](Random(seed))
        builder = DilemmaBuilder(rules, seed) if self.family in DILEMMA_SHARES else BotBuilder(rules, seed)
        builder.add_family(self.family)
        builder.add_quirks()
        return builder.program()
