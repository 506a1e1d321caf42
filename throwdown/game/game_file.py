"""The game file: move names, who beats whom, and any other rules. docs/bring-a-game.md describes it."""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from throwdown.game.payoffs import Game
from throwdown.game.referee import MAX_MOVES
from throwdown.support.errors import CLOSE_ENOUGH, InputError, require_range, unknown
from throwdown.support.files import read_text
from throwdown.support.specs import plain_key, typed_value

FORMAT_VERSION = 1
MAX_FILE_BYTES = 100_000
MAX_NAME_LENGTH = 24
MIN_POINTS, MAX_POINTS = 0.001, 1000

BUNDLED_GAMES = {path.stem: path for path in sorted(Path(__file__).with_name("games").glob("*.yaml"))}

_NAME = re.compile(r"\w+(?:[ -]\w+)*")
_KEYS = "moves", "beats"
_NOTHING = ("", "~", "null", None)


def read_game_file(path: Path) -> Any:
    # Every command parses rules, and few need YAML.
    from throwdown.support.yaml_text import parse_yaml

    return parse_yaml(read_text(path, MAX_FILE_BYTES), str(path), all_text=True)


def parse_game(description: Any) -> tuple[Game, dict[str, str]]:
    """The game that a file's contents describe, and the other fields that it sets, as text."""
    if not isinstance(description, Mapping):
        raise InputError("a game needs the keys `moves` and `beats`")
    fields = {plain_key(key): value for key, value in description.items() if value not in _NOTHING}
    version = typed_value('"version"', str(fields.pop("version", FORMAT_VERSION)), int)
    if version > FORMAT_VERSION:
        raise InputError(f"it has game format {version}, and this Throwdown reads up to {FORMAT_VERSION}; upgrade it")
    require_range('"version"', version, 1, FORMAT_VERSION)
    for key in fields if "moves" not in fields or "beats" not in fields else ():
        if key not in _KEYS and (meant := difflib.get_close_matches(key, _KEYS, n=1, cutoff=CLOSE_ENOUGH)):
            raise unknown("key", key, meant)
    names = _move_names(fields.pop("moves", None))
    game = Game(names, _payoff_table(names, fields.pop("beats", None)))
    return game, {key: str(value) for key, value in fields.items()}


def describe_game(game: Game) -> dict[str, Any]:
    """What `parse_game` reads back as this game."""
    beats = {
        winner: {loser: points for loser, points in zip(game.names, row, strict=True) if points > 0}
        for winner, row in zip(game.names, game.payoffs, strict=True)
    }
    return {"version": FORMAT_VERSION, "moves": list(game.names), "beats": beats}


def _move_names(listed: Any) -> tuple[str, ...]:
    if not isinstance(listed, list | tuple):
        raise InputError('"moves" must be a list of names, such as [rock, paper, scissors]')
    require_range("the number of moves", len(listed), 2, MAX_MOVES)
    names = tuple(map(_name, listed))
    for name in names:
        # Accents and the vowel signs of many scripts are marks, which `\w` leaves out.
        letters = name[:1] + "".join(each for each in name[1:] if not unicodedata.category(each).startswith("M"))
        if len(name) > MAX_NAME_LENGTH or not _NAME.fullmatch(letters):
            raise InputError(
                f"a move's name is up to {MAX_NAME_LENGTH} letters, digits, spaces and hyphens, not {name[:40]!r}"
            )
        if names.count(name) > 1:
            raise InputError(f'the move "{name}" is listed twice')
    return names


def _payoff_table(names: tuple[str, ...], beats: Any) -> tuple[tuple[float, ...], ...]:
    if not isinstance(beats, Mapping):
        raise InputError('"beats" must say what each move beats, as in `rock: [scissors]`')
    table: dict[tuple[str, str], float] = {}
    for key, losers in beats.items():
        winner = _known(key, names, 'under "beats"')
        for item, points in _wins(losers, names):
            loser = _known(item, names, f'among those that "{winner}" beats')
            if loser == winner:
                raise InputError(f'"{winner}" cannot beat itself')
            if table.get((winner, loser), 0) < 0:
                raise InputError(f'"{loser}" and "{winner}" cannot beat each other')
            if (winner, loser) in table:
                raise InputError(f'"{winner}" beats "{loser}" twice')
            what = f'the points of "{winner}" against "{loser}"'
            table[winner, loser] = typed_value(what, str(points), float)
            require_range(what, table[winner, loser], MIN_POINTS, MAX_POINTS)
            table[loser, winner] = -table[winner, loser]
    return tuple(tuple(table.get((mine, theirs), 0.0) for theirs in names) for mine in names)


def _wins(losers: Any, names: tuple[str, ...]) -> list[tuple[Any, Any]]:
    """Each beaten move and its points, from a name, a mapping to points, or a list of either."""
    if isinstance(losers, list | tuple):
        return [win for item in losers for win in (item.items() if isinstance(item, Mapping) else [(item, 1)])]
    if isinstance(losers, Mapping):
        return list(losers.items())
    return [] if losers in _NOTHING and losers not in names else [(losers, 1)]


def _known(value: Any, names: tuple[str, ...], where: str) -> str:
    if _name(value) not in names:
        raise unknown("move", str(value), names, where)
    return _name(value)


def _name(value: Any) -> str:
    return unicodedata.normalize("NFC", str(value).strip().lower())
