"""The game file: moves, what beats what or what each pays, and other rules. docs/bring-a-game.md describes it."""

import difflib
import functools
import logging
import re
import string
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from throwdown.game.payoffs import Game, PayoffTable
from throwdown.game.referee import MAX_MOVES
from throwdown.support.errors import CLOSE_ENOUGH, InputError, require_range, unknown
from throwdown.support.file_kinds import kind_of
from throwdown.support.files import read_text
from throwdown.support.specs import plain_key, typed_value

FORMAT_VERSION = 3
MAX_FILE_BYTES = 100_000
MAX_NAME_LENGTH = 24
MIN_POINTS, MAX_POINTS = 0.001, 1000

BUNDLED_GAMES = {path.stem: path for path in sorted(Path(__file__).with_name("games").glob("*.yaml"))}

_NAME = re.compile(r"\w+(?:[ -]\w+)*")
_KEYS = "moves", "beats", "payoffs"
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
    given = {plain_key(key): _without_arrays(value) for key, value in description.items()}
    fields = {key: value for key, value in given.items() if value not in _NOTHING}
    version = typed_value('"version"', str(fields.pop("version", FORMAT_VERSION)), int)
    if version > FORMAT_VERSION:
        raise InputError(f"it has game format {version}, and this Throwdown reads up to {FORMAT_VERSION}; upgrade it")
    require_range('"version"', version, 1, FORMAT_VERSION)
    if "moves" not in fields and isinstance(table := fields.get("payoffs"), list | tuple):
        fields = _lettered_moves(table) | fields
    for key in fields if len(fields.keys() & _KEYS) < 2 else ():
        if key not in _KEYS and (meant := difflib.get_close_matches(key, _KEYS, n=1, cutoff=CLOSE_ENOUGH)):
            raise unknown("key", key, meant)
    names = _move_names(fields.pop("moves", None))
    beats, payoffs = fields.pop("beats", None), fields.pop("payoffs", None)
    if beats is not None and payoffs is not None:
        raise InputError('a game has "beats" or "payoffs", not both')
    others = _move_names(fields.pop("other_moves"), "other_moves") if "other_moves" in fields else names
    zero_sum = typed_value('"zero_sum"', str(fields.pop("zero_sum")).lower(), bool) if "zero_sum" in fields else None
    if payoffs is None and others != names:
        raise InputError('where the seats have different moves, give "payoffs" and not "beats"')
    if payoffs is None:
        game = Game(names, _table_of_wins(names, beats))
    else:
        game = _game_of(names, others, payoffs, zero_sum, may_mix="version" not in given or version < 3)
    return game, payoffs is not None, {key: str(value) for key, value in fields.items()}


def describe_game(game: Game, by_payoffs: bool) -> dict[str, Any]:
    """What `parse_game` reads back as this game, in the first version that can hold it."""
    if not game.is_symmetric:
        pairs = np.stack([game.payoffs, np.transpose(game.mirrored.payoffs)], 2).tolist()
        return {"version": 3, "moves": list(game.names), "other_moves": list(game.mirrored.names), "payoffs": pairs}
    if by_payoffs:
        return {"version": 2, "moves": list(game.names), "payoffs": list(map(list, game.payoffs))}
    beats = {
        winner: {loser: points for loser, points in zip(game.names, row, strict=True) if points > 0}
        for winner, row in zip(game.names, game.payoffs, strict=True)
    }
    return {"version": 1, "moves": list(game.names), "beats": beats}


def _without_arrays(value: Any) -> Any:
    """Lists in their place. Nashpy's pair of tables becomes one table of pairs."""
    if isinstance(value, list | tuple) and len(value) == 2 and all(getattr(each, "ndim", 0) == 2 for each in value):
        if value[0].shape != value[1].shape:
            raise InputError(f"the two seats' tables must have one shape, not {value[0].shape} and {value[1].shape}")
        value = np.stack(value, 2)
    if isinstance(value, list | tuple):
        return [each.tolist() if isinstance(each, np.ndarray) else each for each in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def _lettered_moves(table: Sequence[Any]) -> dict[str, list[str]]:
    """For a table that comes without names."""
    counts = len(table), len(table[0]) if table and isinstance(table[0], list | tuple) else len(table)
    require_range("the number of moves", max(counts), 2, MAX_MOVES)
    return {
        key: list(string.ascii_lowercase[:count]) for key, count in zip(("moves", "other_moves"), counts, strict=True)
    }


def _move_names(listed: Any, key: str = "moves") -> tuple[str, ...]:
    if not isinstance(listed, list | tuple) or any(isinstance(name, list | tuple | Mapping) for name in listed):
        raise InputError(f'"{key}" must be a list of names, such as [rock, paper, scissors]')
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


def _game_of(
    names: tuple[str, ...], others: tuple[str, ...], payoffs: Any, zero_sum: bool | None, may_mix: bool
) -> Game:
    cells = {
        (mine, theirs): _cell(cell, f'the payoff of "{mine}" against "{theirs}"')
        for mine, row in _by_move(payoffs, names, '"payoffs"', "row").items()
        for theirs, cell in _by_move(row, others, f'the row of "{mine}"', "payoff").items()
    }
    pairs = [key for key, cell in cells.items() if len(cell) == 2]
    is_mixed = 0 < len(pairs) < len(cells)
    # Format 2 let any cell of a symmetric game be a pair.
    if (
        is_mixed
        and may_mix
        and names == others
        and not zero_sum
        and all(cells[key][1] == cells[key[::-1]][0] for key in pairs)
    ):
        pairs = []
    elif is_mixed:
        odd = min(pairs, [key for key in cells if key not in pairs], key=len)[0]
        has, rest = ("a pair", "one number") if odd in pairs else ("one number", "a pair")
        raise InputError(f'the cell of "{odd[0]}" against "{odd[1]}" has {has}, where others have {rest}')
    if not (pairs or zero_sum) and others != names:
        raise InputError("the seats have different moves, so give a pair in each cell, or say `zero_sum: true`")
    first = tuple(tuple(cells[mine, theirs][0] for theirs in others) for mine in names)
    if not (pairs or zero_sum):
        return Game(names, first)
    seconds = {key: cell[1] if pairs else 0.0 - cell[0] for key, cell in cells.items()}
    if zero_sum and (uneven := [key for key in pairs if sum(cells[key])]):
        raise InputError('with `zero_sum: true`, the pair of "{}" against "{}" must add up to 0'.format(*uneven[0]))
    return Game(
        names, first, other=(others, tuple(tuple(seconds[mine, theirs] for mine in names) for theirs in others))
    )


def note_reading(description: Any, game: Game) -> None:
    """A single table with gains and losses may well have been meant as the first seat's winnings."""
    given = {plain_key(key): value for key, value in description.items()}
    is_unclear = "zero_sum" not in given and game.is_symmetric and not game.is_zero_sum
    if (
        is_unclear
        and np.min(game.payoffs) < 0 < np.max(game.payoffs)
        and game.payoffs == tuple(zip(*game.payoffs, strict=True))
    ):
        _say_how_it_was_read(game.payoffs)


@functools.cache
def _say_how_it_was_read(payoffs: PayoffTable) -> None:
    """Once for each table, however often it is parsed."""
    logging.getLogger("throwdown").warning(
        "This table was read as each seat's own payoff, so both always get the same. "
        "If the second seat loses what the first wins, add `zero_sum: true`; if not, `zero_sum: false`."
    )


def _by_move(items: Any, names: tuple[str, ...], what: str, item: str) -> dict[str, Any]:
    """One item for each move, from a mapping by name or a list in the moves' order."""
    if isinstance(items, list | tuple):
        if len(items) != len(names):
            raise InputError(
                f"{what} needs a {item} for each of the {len(names)} moves, and has {len(items)}"
                + (f'; none is for "{names[len(items)]}"' if len(items) < len(names) else "")
                + "; `other_moves` names the second seat's, if they differ" * (item == "payoff")
            )
        return dict(zip(names, items, strict=True))
    if not isinstance(items, Mapping):
        raise InputError(f"{what} must be a list or a mapping, with a {item} for each move")
    found = {_known(key, names, f"in {what}"): value for key, value in items.items()}
    if len(found) < len(items):
        raise InputError(f"{what} names a move twice")
    if missing := [name for name in names if name not in found]:
        raise InputError(f'{what} has no {item} for "{missing[0]}"')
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
                raise InputError(f'"{winner}" cannot beat itself; where the seats differ, give "payoffs"')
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
