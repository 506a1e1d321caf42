"""Rules that are drawn anew for each match: from a list, or as a generated table."""

import functools
import itertools
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from throwdown.game.payoffs import Game
from throwdown.game.referee import MAX_MOVES
from throwdown.game.rules import Rules, RulesLike, parse_rules, with_fields
from throwdown.support.errors import InputError, require_range, unknown
from throwdown.support.specs import split_spec, typed_value

MAX_SOURCES = 64
_TWO_MOVE_KINDS = ("dilemma", "two-moves")

DrawnRules = RulesLike | Sequence[RulesLike]
"""Rules, `generated:moves=N`, `generated:dilemma` or `generated:two-moves`; or a list of those, to draw from evenly."""


@dataclass(frozen=True)
class RulesSource:
    example: Rules
    """The rules themselves, or one of those that it generates. All of them suit the same players."""
    kind: str = ""
    """The kind of table that it generates, if it does."""

    def rules(self, seed: int) -> Rules:
        if not self.kind:
            return self.example
        table = _table(self.kind, self.example.moves, Random(f"table {seed}"))
        return replace(self.example, name=f"generated-{seed}", game=table)


@dataclass(frozen=True)
class RulesDraw:
    """Where the seats differ, each seating is a source of its own."""

    first: Rules
    """They stand for all of them, where one set of rules is needed."""
    sources: tuple[RulesSource, ...]

    @functools.cached_property
    def widest(self) -> Rules:
        """Those with the most moves, for which observations and actions have room."""
        return max((source.example for source in self.sources), key=lambda rules: rules.game.size)

    @property
    def has_one_size(self) -> bool:
        return len({source.example.game.size for source in self.sources}) == 1

    @property
    def is_fixed(self) -> bool:
        return len(self.sources) == 1 and not self.sources[0].kind


def parse_draw(given: "DrawnRules | RulesDraw") -> RulesDraw:
    if isinstance(given, RulesDraw):
        return given
    listed: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    require_range("the number of rules to draw from", len(listed), 1, MAX_SOURCES)
    found = list(map(_source, listed))
    seated = (replace(source, example=rules) for source in found for rules in source.example.seatings)
    draw = RulesDraw(found[0].example, tuple(seated))
    if len(listed) > 1 and any(source.example.has_dynamite for source in draw.sources):
        raise InputError("Dynamite cannot be among rules that are drawn, since each set of its rules must be solved")
    if len({source.example.is_zero_sum for source in draw.sources}) > 1:
        raise InputError("rules that are drawn must all be zero-sum, or none of them")
    return draw


def is_generated(spec: object) -> bool:
    return isinstance(spec, str) and spec.partition(":")[0].strip().lower() == "generated"


def _source(spec: RulesLike) -> RulesSource:
    if not (isinstance(spec, str) and is_generated(spec)):
        return RulesSource(parse_rules(spec))
    kind, _, rest = spec.partition(":")[2].strip().lower().partition(",")
    fields = split_spec(f"generated:{rest}" if kind in _TWO_MOVE_KINDS else spec)[1] if "=" in spec else {}
    if kind in _TWO_MOVE_KINDS:
        example = replace(parse_rules("dilemma"), game=_table(kind, 2, Random(0)))
    elif "moves" in fields:
        kind, moves = "zero-sum", typed_value('"moves"', fields.pop("moves"), int)
        require_range("the number of moves", moves, 3, MAX_MOVES)
        example = replace(parse_rules("well"), game=_table(kind, moves, Random(0)))
    else:
        raise unknown("kind of generated table", kind, ["moves=N", *_TWO_MOVE_KINDS])
    return RulesSource(with_fields(replace(example, name="generated"), fields), kind)


def _table(kind: str, moves: int, rng: Random) -> Game:
    return _zero_sum_table(moves, rng) if kind == "zero-sum" else _two_move_table(kind == "dilemma", rng)


def _zero_sum_table(moves: int, rng: Random) -> Game:
    """Some are balanced circles, and some have uneven stakes or draws. Every move beats one, and is beaten by one."""
    order, table = rng.sample(range(moves), moves), [[0.0] * moves for _ in range(moves)]
    is_circle, most, draws = rng.random() < 0.35, rng.choice((1, 1, 2, 3, 5)), rng.choice((0, 0, 0, 0.2))
    for first, second in itertools.combinations(range(moves), 2):
        gap = second - first
        if gap in (1, moves - 1) or is_circle:
            sign = (2 * gap < moves) - (2 * gap > moves)
        else:
            sign = rng.choice((-1, 1)) * (rng.random() >= draws)
        win = float(sign * rng.randint(1, most))
        table[order[second]][order[first]], table[order[first]][order[second]] = win, -win + 0.0
    return Game(tuple(string.ascii_lowercase[:moves]), tuple(map(tuple, table)))


def _two_move_table(is_dilemma: bool, rng: Random) -> Game:
    """Mutual cooperation pays 3, and mutual defection 1. A dilemma's other cells are in the textbook's order."""
    if is_dilemma:
        sucker = 1 - rng.uniform(0.3, 3)
        temptation = rng.uniform(3.3, 6 - sucker)
    else:
        sucker, temptation = rng.choice((rng.uniform(-6, 1), rng.uniform(1, 3.5))), rng.uniform(0.5, 5.5)
        temptation = rng.choice((temptation, rng.uniform(3, 3.6), 1.0))
    return Game(("cooperate", "defect"), ((3.0, round(sucker, 2)), (round(temptation, 2), 1.0)))
