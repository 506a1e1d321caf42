"""The board that every page draws a match on: its scripts and styles, and what they are told of a match."""

import functools
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from throwdown.game.rules import Rules

if TYPE_CHECKING:
    import jinja2

STATIC = Path(__file__).with_name("static")


def describe_rules(rules: Rules) -> dict[str, Any]:
    """The rules as the board reads them. `other` has the game from the other seat."""
    rules = rules.seatings[0]
    derived = {key: getattr(rules, key) for key in ("spec", "is_zero_sum", "ends_by_chance")}
    other = {"game": asdict(rules.game.mirrored), "letters": rules.game.mirrored.letters}
    return asdict(rules) | derived | {"letters": rules.game.letters, "other": other}


def render_page(template: Path, **values: Any) -> Iterator[str]:
    """Fill in a Jinja template, in pieces. It may include the files beside it, and the board's."""
    return _environment(template.parent).get_template(template.name).generate(**values)


@functools.cache
def _environment(folder: Path) -> "jinja2.Environment":
    import jinja2

    loader = jinja2.FileSystemLoader([folder, STATIC])
    return jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
