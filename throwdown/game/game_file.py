"""The game file: moves, what beats what or what each pays, and other rules. docs/bring-a-game.md describes it."""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.game.payoffs import Game, PayoffTable
from throwdown.game.referee import MAX_MOVES
from throwdown.support.errors import CLOSE_ENOUGH, InputError, require_range, unknown
from throwdown.support.file_kinds import kind_of
from throwdown.support.files import read_text
from throwdown.support.specs import plain_key, typed_value

FORMAT_VERSION = 2
MAX_FILE_BYTES = 100_000
MAX_NAME_LENGTH = 24
MIN_POINTS, MAX_POINTS = 0.001, 1000

BUNDLED_GAMES = {path.stem: path for path in sorted(Path(__file__).with_name("games").glob("*.yaml"))}

_NAME = re.compile(r"\w+(?:[ -]\w+)*")
_KEYS = "moves", "beats", "payoffs"
_SEATS_DIFFER = "a game whose seats differ, such as matching pennies, cannot be played"
_NOTHING = ("", "~", "null", None)


def read_game_file(path: Path) -> Any:
    # Every command parses rules, and few need YAML.
    from throwdown.support.yaml_text import parse_yaml

    if kind_of(path):
        raise not_a_game_file(path)
    text = path.read_text("utf-8") if path in BUNDLED_GAMES.values() else read_text(path, MAX_FILE_BYTES)
    return parse_yaml(text, str(path), all_text=True)


def not_a_game_file(path: Path) -> InputError:
    what = f"{kind.name}, not" if (kind := kind_of(path)) else "not"
    return InputError(
        f"{path} is {what} a game file; save its moves and payoffs as {path.stem}.yaml, in lines such as "
        "`moves: [cooperate, defect]` and `payoffs: [[3, 0], [5, 1]]`"
    )


def parse_game(description: Any) -> tuple[Game, bool, dict[str, str]]:
    """The game that a file's contents describe, whether by `payoffs`, and the other fields that it sets, as text."""
    if not isinstance(description, Mapping):
        raise InputError("a game needs the keys `moves`, and `beats` or `payoffs`")
    given = {key: value.tolist() if isinstance(value, np.ndarray) else value for key, value in description.items()}
    fields = {plain_key(key): value for key, value in given.items() if value not in _NOTHING}
    version = typed_value('"version"', str(fields.pop("version", FORMAT_VERSION)), int)
    if version > FORMAT_VERSION:
        raise InputError(f"it has game format {version}, and this Throwdown reads up to {FORMAT_VERSION}; upgrade it")
    require_range('"version"', version, 1, FORMAT_VERSION)
    for key in fields if len(fields.keys() & _KEYS) < 2 else ():
        if key not in _KEYS and (meant := difflib.get_close_matches(key, _KEYS, n=1, cutoff=CLOSE_ENOUGH)):
            raise unknown("key", key, meant)
    names = _move_names(fields.pop("moves", None))
    beats, payoffs = fields.pop("beats", None), fields.pop("payoffs", None)
    if beats is not None and payoffs is not None:
        raise InputError('a game has "beats" or "payoffs", not both')
    table = _table_of_wins(names, beats) if payoffs is None else _table_of_payoffs(names, payoffs)
    return Game(names, table), payoffs is not None, {key: str(value) for key, value in fields.items()}


def describe_game(game: Game, by_payoffs: bool) -> dict[str, Any]:
    """What `parse_game` reads back as this game. Only `payoffs` need version 2."""
    if by_payoffs:
        return {"version": 2, "moves": list(game.names), "payoffs": list(map(list, game.payoffs))}
    beats = {
        winner: {loser: points for loser, points in zip(game.names, row, strict=True) if points > 0}
        for winner, row in zip(game.names, game.payoffs, strict=True)
    }
    return {"version": 1, "moves": list(game.names), "beats": beats}


def _move_names(listed: Any) -> tuple[str, ...]:
    if not isinstance(listed, list | tuple) or any(isinstance(name, list | tuple | Mapping) for name in listed):
        raise InputError('"moves" must be a list of names, the same for both seats, such as [rock, paper, scissors]')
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


def _table_of_payoffs(names: tuple[str, ...], payoffs: Any) -> PayoffTable:
    cells = {
        (mine, theirs): _cell(cell, f'the payoff of "{mine}" against "{theirs}"')
        for mine, row in _by_move(payoffs, names, '"payoffs"', "row").items()
        for theirs, cell in _by_move(row, names, f'the row of "{mine}"', "payoff").items()
    }
    for (mine, theirs), (_, *second_seat) in cells.items():
        if second_seat and second_seat[0] != cells[theirs, mine][0]:
            raise InputError(
                f'"{theirs}" against "{mine}" scores {cells[theirs, mine][0]:g} in the first seat and '
                f"{second_seat[0]:g} in the second; {_SEATS_DIFFER}"
            )
    return tuple(tuple(cells[mine, theirs][0] for theirs in names) for mine in names)


def _by_move(items: Any, names: tuple[str, ...], what: str, item: str) -> dict[str, Any]:
    """One item for each move, from a mapping by name or a list in the moves' order."""
    if isinstance(items, list | tuple):
        if len(items) != len(names):
            raise InputError(
                f"{what} needs a {item} for each of the {len(names)} moves, and has {len(items)}; "
                "the table is square, since both seats have the same moves"
            )
        return dict(zip(names, items, strict=True))
    if not isinstance(items, Mapping):
        raise InputError(f"{what} must be a list or a mapping, with a {item} for each move")
    found = {_known(key, names, f"in {what}"): value for key, value in items.items()}
    if len(found) < len(items):
        raise InputError(f"{what} names a move twice")
    if missing := [name for name in names if name not in found]:
        raise InputError(f'{what} has no {item} for "{missing[0]}"; both seats have every move')
    return found


def _cell(cell: Any, what: str) -> list[float]:
    """The row's payoff, and the column's too where the cell is a textbook's pair, such as `[0, 5]` or `(0, 5)`."""
    is_pair = isinstance(cell, str) and cell.startswith("(")
    numbers = cell.strip("()").split(",") if is_pair else cell if isinstance(cell, list | tuple) else [cell]
    if len(numbers) not in (1, 2):
        raise InputError(f"{what} must be a number")
    # Tables copied from a page have typeset minus signs.
    payoffs = [typed_value(what, str(number).replace("\N{MINUS SIGN}", "-"), float) for number in numbers]
    for payoff in payoffs:
        require_range(what, payoff, -MAX_POINTS, MAX_POINTS)
    return payoffs


def _table_of_wins(names: tuple[str, ...], beats: Any) -> PayoffTable:
    if not isinstance(beats, Mapping):
        raise InputError('"beats" must say what each move beats, as in `rock: [scissors]`; or give "payoffs"')
    table: dict[tuple[str, str], float] = {}
    for key, losers in beats.items():
        winner = _known(key, names, 'under "beats"')
        for item, points in _wins(losers, names):
            loser = _known(item, names, f'among those that "{winner}" beats')
            if loser == winner:
                raise InputError(f'"{winner}" cannot beat itself; {_SEATS_DIFFER}')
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
