"""The kinds of value that a config's keys take, as people write them."""

import re
from collections.abc import Mapping
from os import PathLike
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from throwdown.game.draws import is_generated
from throwdown.game.rules import RULE_NAMES, Rules, parse_rules
from throwdown.support.specs import split_spec
from throwdown.training.user_code.reference import text_or_code

MAX_WEIGHT = 1e12


def as_number(value: Any) -> Any:
    """YAML reads `3e-4` and `2e6` as text, and pydantic would take `true` for 1."""
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {str(value).lower()}")
    try:
        return float(value) if isinstance(value, str) and not value.strip().isdigit() else value
    except ValueError:
        return value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str) else value


def _text_or_class(value: Any) -> Any:
    if not isinstance(value := text_or_code(value), str):
        raise ValueError(f"should be a name, not {str(value)[:60]!r}")
    return value


def as_players(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_text_or_class(player): _weight(weight) for player, weight in value.items()}
    listed = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return [_text_or_class(player) for player in listed]


def _weight(value: Any) -> float:
    if not isinstance(value := as_number(value), int | float | str) or (
        isinstance(value, str) and not value.strip().isdigit()
    ):
        raise ValueError(f"should give each player a weight, not {str(value)[:60]!r}")
    return float(value)


def _option(value: Any) -> Any:
    """`1e-3` is a number here too, and whatever is kept must fit in an agent file's JSON."""
    if isinstance(value, list | tuple):
        return [_option(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _option(item) for key, item in value.items()}
    if isinstance(value, str):
        return float(value) if re.fullmatch(r"[-+]?[\d.]*\d\.?[eE][-+]?\d+", value) else value
    if not isinstance(value, int | float | None):
        raise ValueError(f"should hold numbers, text and lists, not {str(value)[:60]!r}")
    return value


Whole = Annotated[int, BeforeValidator(as_number)]
Real = Annotated[float, BeforeValidator(as_number), Field(allow_inf_nan=False)]
Names = Annotated[list[str], BeforeValidator(_listed)]
Weight = Annotated[Real, Field(ge=0, le=MAX_WEIGHT)]
Code = Annotated[Any, BeforeValidator(lambda value: None if value is None else _text_or_class(value))]
Options = Annotated[dict[str, Any], BeforeValidator(_option)]
ANY_CASE = BeforeValidator(_lower)


def held_rules(rules: Any) -> Any:
    if not isinstance(rules, str | dict | Rules | PathLike):
        raise ValueError(f"should be a rule set or a game file, not {str(rules)[:60]!r}")
    as_written = is_generated(rules) or (isinstance(rules, str) and split_spec(rules)[0] in RULE_NAMES)
    return rules if as_written else parse_rules(rules).to_json()
