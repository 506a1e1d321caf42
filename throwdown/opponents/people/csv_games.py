"""The games in a table that has a game a row, or a round a row."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields

from throwdown.game.payoffs import Game
from throwdown.opponents.people.csv_table import CsvTable, Row
from throwdown.opponents.people.rounds import MISSED, Rounds
from throwdown.support.errors import InputError, unknown
from throwdown.support.specs import typed_value

_USUAL_NAMES = {
    "person": ("person_moves", "person_move"),
    "bot": ("bot_moves", "bot_move"),
    "game": ("game", "game_id", "game_number", "match_id"),
    "round": ("round", "round_index", "round_number", "trial"),
}
_LAYOUTS = ("games", "rounds")
_WORDS_FOR_MISSED = ("", "-", "none", "na", "n/a", "nan", "null")


@dataclass(frozen=True)
class Columns:
    """The user's names for a table's columns. None stands for the usual name, and "" for no such column."""

    person: str | None = None
    bot: str | None = None
    game: str | None = None
    round: str | None = None
    rows: str | None = None
    """What a row holds, `games` or `rounds`, where the table leaves that open."""

    @classmethod
    def named(cls, given: dict[str, str]) -> "Columns":
        keys = [field.name for field in fields(cls)]
        for key in given.keys() - keys:
            raise unknown("parameter", key, keys, "of a recording")
        if "" in (given.get("person"), given.get("bot")):
            raise InputError('"person" and "bot" must each name a column')
        if given.get("rows", _LAYOUTS[0]).lower() not in _LAYOUTS:
            raise unknown("value", given["rows"], _LAYOUTS, 'for "rows"')
        return cls(**{key: value.lower() for key, value in given.items()})

    @property
    def of_moves(self) -> list[tuple[str, ...]]:
        return [self._names("person"), self._names("bot")]

    def heading(self, table: CsvTable, key: str) -> str | None:
        return _required(table, name) if (name := getattr(self, key)) else table.column(self._names(key))

    def game_headings(self, table: CsvTable) -> list[str]:
        """It may take several to tell the games apart, as in `game=subject+block`."""
        if self.game and not table.column([self.game]):
            return [_required(table, name) for name in self.game.split("+")]
        return [found] if (found := self.heading(table, "game")) else []

    def _names(self, key: str) -> tuple[str, ...]:
        return _USUAL_NAMES[key] if (name := getattr(self, key)) is None else (name,)


def _required(table: CsvTable, name: str) -> str:
    if (found := table.column([name])) is None:
        raise unknown("column", name, table.headings, f"in {table.path}")
    return found


def csv_games(table: CsvTable, columns: Columns, game: Game) -> Iterable[Rounds]:
    """Each game's rounds, whichever layout the table has."""
    person, bot, round_column = (columns.heading(table, key) for key in ("person", "bot", "round"))
    game_columns = columns.game_headings(table)
    if round_column in game_columns:
        round_column = None
    if not person or not bot or person == bot:
        raise InputError(f"{table.path}: the person's moves and the bot's need a column each")
    spelling = _Spelling(game)
    rows = [
        (row, spelling.rounds(table, row, row.cells[person], row.cells[bot]))
        for row in table.rows
        if row.cells[person] or row.cells[bot]
    ]
    if (columns.rows or _layout(table, rows, game_columns, round_column)) == "games":
        return [rounds for _, rounds in rows]
    games: dict[tuple[str, ...], dict[int, tuple[int, int]]] = defaultdict(dict)
    for row, rounds in rows:
        if len(rounds) != 1:
            raise table.error(row, f"this row has {len(rounds):,} rounds, in a table with a round a row")
        label = _game_of(row, game_columns)
        for column, part in zip(game_columns, label, strict=True):
            if part in _WORDS_FOR_MISSED:
                raise table.error(row, f'"{column}" is empty; give every round its game')
        played = games[label]
        number = _round_number(table, row, round_column) if round_column else row.line
        if number in played:
            raise table.error(
                row,
                f"round {number} comes twice in one game; a round needs one row with both moves, and what tells "
                f"games apart can be named as in {table.path.name}:game=COLUMN, or game=COLUMN+COLUMN",
            )
        played[number] = rounds[0]
    if round_column:
        _warn_of_gaps(table, games)
    return [[played[number] for number in sorted(played)] for played in games.values()]


def _warn_of_gaps(table: CsvTable, games: Mapping[tuple[str, ...], Collection[int]]) -> None:
    """Rows may have been left out on purpose, but a slip in a game's name looks the same."""
    first = min(map(min, games.values()), default=0)
    if broken := [label for label, numbers in games.items() if max(numbers) - first >= len(numbers)]:
        which = f' The first is "{" ".join(broken[0])[:40]}".' if broken[0] else ""
        logging.getLogger("throwdown").warning(
            f"{table.path}: round numbers are missing from {len(broken):,} of its {len(games):,} games.{which}"
        )


def _game_of(row: Row, columns: list[str]) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFKC", row.cells[column]).lower() for column in columns)


def _layout(table: CsvTable, rows: list[tuple[Row, Rounds]], game_columns: list[str], round_column: str | None) -> str:
    single = sum(len(rounds) == 1 for _, rounds in rows)
    games_recur = game_columns and len({_game_of(row, game_columns) for row, _ in rows}) < len(rows)
    if (round_column or games_recur) and 2 * single > len(rows):
        return "rounds"
    # A slip in a few cells does not make the others games.
    if single > max(1, 0.75 * len(rows)):
        name = table.path.name
        raise InputError(
            f"{table.path} has one round in most rows, and no column that numbers the rounds; name it as in "
            f"{name}:round=COLUMN, or write {name}:rows=rounds{',game=' * bool(game_columns)} for one game in the "
            f"file's order, or {name}:rows=games for games of one round"
        )
    return "games"


def _round_number(table: CsvTable, row: Row, column: str) -> int:
    # Rounds are whole, so a mark before three digits groups thousands, and any other comma is a decimal one.
    text = re.sub(r"(?<=\d)[,.'\s](?=\d{3}(?!\d))", "", row.cells[column]).replace(",", ".")
    return typed_value(f'{table.path}, line {row.line}: "{column}"', text[:40], int)


class _Spelling:
    """Moves as letters or as words."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._letters = {letter: move for move, letter in enumerate(game.letters.lower())} | {"-": MISSED}
        singular = {name.removesuffix("s"): move for move, name in enumerate(game.names) if len(name) > 3}
        names = {name: move for move, name in enumerate(game.names)}
        missed = {word: MISSED for word in _WORDS_FOR_MISSED if not word or set(word) - set(self._letters)}
        self._words = missed | singular | self._letters | names

    def rounds(self, table: CsvTable, row: Row, person: str, bot: str) -> Rounds:
        persons, bots = self._moves(table, row, person), self._moves(table, row, bot)
        if len(persons) != len(bots):
            counts = len(persons) * bool(person), len(bots) * bool(bot)
            raise table.error(row, "the person has {} moves, and the bot {}".format(*counts))
        return list(zip(persons, bots, strict=True))

    def _moves(self, table: CsvTable, row: Row, cell: str) -> list[int]:
        moves = []
        for word in [cell] if cell.lower() in self._words else re.findall(r"[^\s,;]+", cell):
            if word.lower() in self._words:
                moves.append(self._words[word.lower()])
            elif set(word.lower()) <= set(self._letters):
                moves += map(self._letters.__getitem__, word.lower())
            else:
                raise table.error(row, self._refusal(word))
        return moves

    def _refusal(self, word: str) -> str:
        if word.isupper() or len(word) > 20:
            word = next(letter for letter in word if letter.lower() not in self._letters)
        cause = ", and a number could stand for any" if word.isdigit() else ""
        return f'"{word}" is not a move{cause}; use names, or the letters {self._game.letters}, and - for a missed move'
