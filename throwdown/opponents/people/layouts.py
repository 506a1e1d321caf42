"""The games in a table whose rows each hold a game, a round, or one player's move."""

import functools
import itertools
import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import NamedTuple

from throwdown.game.payoffs import Game
from throwdown.opponents.people.rounds import MISSED, Rounds
from throwdown.opponents.people.spelling import WORDS_FOR_MISSED, Spelling
from throwdown.opponents.people.table import Sheet
from throwdown.support.errors import InputError, unknown
from throwdown.support.specs import typed_value

_USUAL_NAMES = {
    "person": ("person_moves", "person_move"),
    "bot": ("bot_moves", "bot_move"),
    "game": ("game", "game_id", "game_number", "match_id"),
    "round": ("round", "round_index", "round_number", "trial", "period"),
    "move": ("move",),
    "player": ("player",),
}
_LAYOUTS = ("games", "rounds")
_NAMES_SOMEONE = re.compile(
    r"(?:subj(?:ect)?|participant|person|player|worker|user|student|session|pair|dyad|supergame|match|who|name|[psu]?id)"
    r"[_.]?(?:id|no|nr|num|number|code|name|label)?"
)
_ROWS_SEARCHED = 200_000
"""For a column that tells games apart."""

Label = tuple[str, ...]
Moves = tuple[int, ...]


@dataclass(frozen=True)
class Columns:
    """The user's names for a table's columns. None stands for the usual name, and "" for no such column."""

    person: str | None = None
    bot: str | None = None
    game: str | None = None
    round: str | None = None
    move: str | None = None
    player: str | None = None
    """With `move`, in place of `person` and `bot`, where each player has rows of its own."""
    rows: str | None = None
    """What a row holds, `games` or `rounds`, where the table leaves that open."""
    moves: str | None = None
    """The table's own words for the game's moves, in their order, as in `1+0`."""

    @classmethod
    def named(cls, given: Mapping[str, str]) -> "Columns":
        keys = [field.name for field in fields(cls)]
        for key in given.keys() - keys:
            raise unknown("parameter", key, keys, "of a recording")
        if blank := [key for key in ("person", "bot", "move", "player") if given.get(key) == ""]:
            raise InputError(f'"{blank[0]}" must name a column')
        if given.keys() & {"person", "bot"} and given.keys() & {"move", "player"}:
            raise InputError('name "person" and "bot" where a row has both moves, or else "move" and "player"')
        if given.get("rows", _LAYOUTS[0]).lower() not in _LAYOUTS:
            raise unknown("value", given["rows"], _LAYOUTS, 'for "rows"')
        return cls(**{key: str(value).lower() for key, value in given.items()})

    @property
    def by_player(self) -> bool:
        return bool(self.move or self.player)

    @property
    def needed(self) -> list[tuple[str, ...]]:
        return [self._names(key) for key in (("move", "player") if self.by_player else ("person", "bot"))]

    def heading(self, table: Sheet, key: str) -> str | None:
        return _required(table, name) if (name := getattr(self, key)) else table.column(self._names(key))

    def game_headings(self, table: Sheet) -> list[str]:
        """It may take several to tell the games apart, as in `game=subject+block`."""
        if self.game and not table.column([self.game]):
            return [_required(table, name) for name in self.game.split("+")]
        return [found] if (found := self.heading(table, "game")) else []

    def _names(self, key: str) -> tuple[str, ...]:
        return _USUAL_NAMES[key] if (name := getattr(self, key)) is None else (name,)


def _required(table: Sheet, *names: str) -> str:
    if (found := table.column(names)) is None:
        raise unknown("column", names[0], table.headings, f"in {table}")
    return found


class _Row(NamedTuple):
    line: int
    game: Label
    round: str
    player: str
    """Empty unless each player has its own rows."""
    sides: tuple[Moves, ...]
    """The person's moves and the bot's, or just that player's."""


def table_games(table: Sheet, columns: Columns, game: Game) -> Iterable[Rounds]:
    """Each game's rounds, whichever layout the table has."""
    return _Layout(table, columns, game).games()


class _Layout:
    def __init__(self, table: Sheet, columns: Columns, game: Game) -> None:
        self.table, self.columns = table, columns
        self.pair = [_required(table, *names) for names in columns.needed]
        if self.pair[0] == self.pair[1]:
            raise InputError(f"{table}: the person's moves and the bot's need a column each")
        self.game_columns, numbering = columns.game_headings(table), columns.heading(table, "round")
        self.round_column = [numbering] if numbering and numbering not in self.game_columns else []
        self.spelling = Spelling(game, columns.moves, bool(self.round_column) or columns.rows == "rounds")

    def games(self) -> Iterable[Rounds]:
        rows = list(self._rows())
        if (self.columns.rows or self._guess(rows)) == "rounds":
            played = self._by_round(rows)
        elif not self.columns.by_player:
            return [list(zip(*row.sides, strict=True)) for row in rows]
        else:
            played = {(row.game, row.player): dict(enumerate(zip(*row.sides, strict=True))) for row in rows}
            if len(played) < len(rows):
                raise InputError(f"{self.table}: a player comes twice in one game; {self._how_to_part(None)}")
        if self.columns.by_player:
            return self._paired(played)
        return [[(rounds[number][0], rounds[number][1]) for number in sorted(rounds)] for rounds in played.values()]

    def _rows(self) -> Iterator[_Row]:
        table, moves_in, label = self.table, self.spelling.moves, functools.cache(_label)
        by_player, end = self.columns.by_player, 2 + len(self.game_columns)
        for line, cells in table.rows([*self.pair, *self.game_columns, *self.round_column]):
            first, second = cells[:2]
            if not (first or second):
                continue
            try:
                sides = (moves_in(first),) if by_player else (moves_in(first), moves_in(second))
            except InputError as error:
                raise table.error(line, str(error)) from error
            if len(sides[0]) != len(sides[-1]):
                counts = len(sides[0]) * bool(first), len(sides[-1]) * bool(second)
                raise table.error(line, "the person has {} moves, and the bot {}".format(*counts))
            player = label(second)[0] if by_player else ""
            yield _Row(line, label(*cells[2:end]), "".join(cells[end:]), player, sides)

    def _guess(self, rows: list[_Row]) -> str:
        single = sum(len(row.sides[0]) == 1 for row in rows)
        is_labelled = self.game_columns or self.columns.by_player
        games_recur = is_labelled and len({(row.game, row.player) for row in rows}) < len(rows)
        if (self.round_column or games_recur) and 2 * single > len(rows):
            return "rounds"
        # A slip in a few cells does not make the others games.
        if single > max(1, 0.75 * len(rows)):
            option, no_game = self.table.option, {"game": ""} if self.game_columns else {}
            raise InputError(
                f"{self.table} has one round in most rows, and no column that numbers the rounds; name it as in "
                f"{option(round='COLUMN')}, or write {option(rows='rounds', **no_game)} for one game in the "
                f"table's order, or {option(rows='games')} for games of one round"
            )
        return "games"

    def _by_round(self, rows: list[_Row]) -> dict[tuple[Label, str], dict[int, tuple[int, ...]]]:
        """By game and player, the moves of each round."""
        table, games = self.table, defaultdict[tuple[Label, str], dict[int, tuple[int, ...]]](dict)
        for row in rows:
            if len(row.sides[0]) != 1:
                raise table.error(row.line, f"this row has {len(row.sides[0]):,} rounds, in a table with a round a row")
            if not (played := games[row.game, row.player]):
                for column, part in zip(self.game_columns, row.game, strict=True):
                    if part in WORDS_FOR_MISSED:
                        raise table.error(row.line, f'"{column}" is empty; give every round its game')
            number = self._round_number(row) if self.round_column else len(played)
            if number in played:
                twice = f"round {number} comes twice in one game"
                raise table.error(row.line, f"{twice}; {self._how_to_part(self._parting_column(True))}")
            played[number] = sum(row.sides, ())
        if self.round_column:
            _warn_of_gaps(table, games)
        elif parting := self._parting_column(False):
            doubt = f"{table}: the rows of one game seem to be several games; {self._how_to_part(parting)}"
            if self.columns.game is None and self.columns.rows is None:
                raise InputError(f"{doubt}; or if they are one, {table.option(rows='rounds')}")
            logging.getLogger("throwdown").warning(doubt)
        return games

    def _round_number(self, row: _Row) -> int:
        if row.round.isdecimal() and len(row.round) < 40:
            return int(row.round)
        # Rounds are whole, so a mark before three digits groups thousands, and any other comma is a decimal one.
        text = re.sub(r"(?<=\d)[,.'\s](?=\d{3}(?!\d))", "", row.round).replace(",", ".")
        return typed_value(f'{self.table.place(row.line)}: "{self.round_column[0]}"', text[:40], int)

    def _parting_column(self, has_clash: bool) -> str | None:
        """An unused column that seems to tell apart games which have been taken for one.

        It changes within a game, but not with every row. And either its name is like `subject`, or where the rounds
        clash or a game's rows lie scattered, it changes only where the game's rows start again.
        """
        used = [*self.pair, *self.game_columns, *self.round_column]
        others = [each for each in self.table.headings if each not in used and self.table.headings.count(each) == 1]
        if not others:
            return None
        end, read = len(used), self.table.rows([*used, *others])
        rows = [cells for _, cells in itertools.islice(read, _ROWS_SEARCHED) if cells[0] or cells[1]]
        games = [_label(*cells[2 : 2 + len(self.game_columns)]) for cells in rows]
        starts = [one != other for one, other in itertools.pairwise(games)]
        is_scattered = sum(starts) >= len(set(games)) and 2 * sum(starts) < len(rows)
        if has_clash:
            firsts = [cells[end - 1] == rows[0][end - 1] for cells in rows[1:]]
            starts = [new_game or first for new_game, first in zip(starts, firsts, strict=True)]
        found = []
        for place, column in enumerate(others, end):
            values = [cells[place].lower() for cells in rows]
            if len(set(games)) < len(set(zip(games, values, strict=True))) < len(rows) + has_clash:
                pairs = zip(itertools.pairwise(values), starts, strict=True)
                holds = (has_clash or is_scattered) and all(start or one == other for (one, other), start in pairs)
                if (is_named := bool(_NAMES_SOMEONE.fullmatch(column))) or holds:
                    found.append((is_named, len(set(values)), column))
        return max(found)[2] if found else None

    def _how_to_part(self, column: str | None) -> str:
        if column:
            named = self.table.option(game="+".join([column, *self.game_columns]))
            return f'"{column}" is the likely cause, so add it to what tells games apart, as in {named}'
        return (
            f"name what tells games apart, as in {self.table.option(game='COLUMN')} or game=COLUMN+COLUMN; "
            f"or if each player has a row, {self.table.option(move='COLUMN', player='COLUMN')}"
        )

    def _paired(self, played: Mapping[tuple[Label, str], dict[int, tuple[int, ...]]]) -> Iterator[Rounds]:
        """Two games for each pair, since each of them is a recorded person."""
        seats = defaultdict(list)
        for (label, _), rounds in played.items():
            seats[label].append(rounds)
        for label, players in seats.items():
            if len(players) != 2:
                which = f'the game "{" ".join(label)[:40]}"' if label else "it"
                raise InputError(
                    f"{self.table}: {which} has {len(players):,} player{'s' * (len(players) > 1)}, not 2; "
                    f"name what tells pairs apart, as in {self.table.option(game='COLUMN')} or game=COLUMN+COLUMN"
                )
            numbers = sorted(players[0].keys() | players[1].keys())
            first, second = ([each.get(number, (MISSED,))[0] for number in numbers] for each in players)
            yield from (list(zip(first, second, strict=True)), list(zip(second, first, strict=True)))


def _warn_of_gaps(table: Sheet, games: Mapping[tuple[Label, str], Collection[int]]) -> None:
    """Rows may have been left out on purpose, but a slip in a game's name looks the same."""
    first = min(map(min, games.values()), default=0)
    if broken := [label for (label, _), numbers in games.items() if max(numbers) - first >= len(numbers)]:
        which = f' The first is "{" ".join(broken[0])[:40]}".' if broken[0] else ""
        logging.getLogger("throwdown").warning(
            f"{table}: round numbers are missing from {len(broken):,} of its {len(games):,} games.{which}"
        )


def _label(*cells: str) -> Label:
    return tuple(unicodedata.normalize("NFKC", cell).lower() for cell in cells)
