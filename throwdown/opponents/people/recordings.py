"""Recorded games between a person and a bot, from a CSV file."""

import csv
import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from throwdown.game.payoffs import CLASSIC, Game
from throwdown.support.errors import InputError, require_range
from throwdown.support.files import read_text
from throwdown.support.specs import split_spec, typed_parameters

SHIPPED_FILE = Path(__file__).parent / "people_vs_bots.csv"
COLUMNS = "person_moves", "bot_moves"
MISSED = "-"
MAX_FILE_BYTES = 20_000_000
HELD_BACK_EVERY = 5
"""The shipped games whose number is a multiple of this are held back from all fitting."""


@dataclass(frozen=True)
class Recording:
    """One game, without the rounds in which either side missed its move."""

    person: bytes
    bot: bytes


def load_recordings(source: str | os.PathLike[str], game: Game = CLASSIC) -> list[Recording]:
    """A CSV file's games, or the shipped ones: `people`, or some, as in `people:experiment=2,held_back=true`."""
    if not isinstance(source, str) or source.partition(":")[0].strip().lower() != "people":
        path = Path(os.path.expanduser(source))  # noqa: PTH111
        return _recordings(path, list(_rows(path)), game)
    if game != CLASSIC:
        raise InputError("the recorded people played rock-paper-scissors; try --rules classic")
    given = split_spec(source)[1]
    wanted = typed_parameters("people", given, {"experiment": 1, "held_back": False})
    require_range('"experiment" of "people"', wanted["experiment"], 1, 2)
    rows = []
    for line, row in _rows(SHIPPED_FILE):
        traits = {"experiment": int(row["experiment"]), "held_back": int(row["game"]) % HELD_BACK_EVERY == 0}
        if all(traits[key] == wanted[key] for key in given):
            rows.append((line, row))
    return _recordings(SHIPPED_FILE, rows, game)


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row after the headings, with its line. Rows above the headings are a title."""
    # Files that were joined end to end have a byte order mark before each one's headings.
    text = read_text(path, MAX_FILE_BYTES).replace("\ufeff", "")
    for delimiter in ",;\t|":
        reader, headings = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), None
        try:
            headings = next((each for each in map(_as_headings, reader) if set(COLUMNS) <= set(each)), None)
            if headings:
                yield from _rows_under(headings, reader, path)
                return
        except csv.Error as error:
            if headings:
                raise InputError(f"{path}, line {reader.line_num}: {error}; is a quotation mark left open?") from error
    raise InputError(f"{path} should be a CSV file with the columns {' and '.join(COLUMNS)}")


def _rows_under(headings: list[str], reader: Any, path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    if twice := [column for column in COLUMNS if headings.count(column) > 1]:
        raise InputError(f'{path}, line {reader.line_num}: there are two columns named "{twice[0]}"')
    for cells in reader:
        row = [cell.strip() for cell in cells]
        if any(row[len(headings) :]):
            raise InputError(f"{path}, line {reader.line_num}: there are more cells than headings")
        if _as_headings(row) != headings:
            yield reader.line_num, dict(zip(headings, row, strict=False))


def _as_headings(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().lower()) if len(cell) < 100 else cell for cell in cells]


def _recordings(path: Path, rows: list[tuple[int, dict[str, str]]], game: Game) -> list[Recording]:
    recordings = []
    for line, row in rows:
        # A spreadsheet puts an apostrophe before text that starts with a minus.
        person, bot = ("".join(row.get(column, "").removeprefix("'").upper().split()) for column in COLUMNS)
        if stranger := next((each for each in person + bot if each not in game.letters + MISSED), ""):
            raise InputError(
                f'{path}, line {line}: "{stranger}" is not a move; use the letters {game.letters}, '
                f"and {MISSED} for a missed move"
            )
        if len(person) != len(bot):
            raise InputError(f"{path}, line {line}: the person has {len(person)} moves, and the bot {len(bot)}")
        if rounds := [pair for pair in zip(person, bot, strict=True) if MISSED not in pair]:
            recordings.append(Recording(*(bytes(map(game.letters.index, side)) for side in zip(*rounds, strict=True))))
    if not recordings:
        raise InputError(f"{path} holds no games")
    return recordings
