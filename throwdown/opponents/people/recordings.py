"""Recorded games between a person and a bot: the shipped ones, or a user's files."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from throwdown.game.payoffs import CLASSIC, Game
from throwdown.opponents.people.csv_games import Columns, csv_games
from throwdown.opponents.people.csv_table import read_table
from throwdown.opponents.people.episodes import episode_games
from throwdown.opponents.people.rounds import MISSED, NotARecording, Rounds
from throwdown.support.errors import InputError, option, require_range
from throwdown.support.files import read_text
from throwdown.support.specs import split_spec, typed_parameters

SHIPPED_FILE = Path(__file__).parent / "people_vs_bots.csv"
MAX_FILE_BYTES = 20_000_000
MAX_FILES = 10_000
HELD_BACK_EVERY = 5
"""The shipped games whose number is a multiple of this are held back from all fitting."""

_WITH_COLUMNS = re.compile(r"(.+?)(:[\w\s-]+=.*)")


@dataclass(frozen=True)
class Recording:
    """One game, without the rounds in which either side missed its move."""

    person: bytes
    bot: bytes


def load_recordings(source: str | os.PathLike[str], game: Game = CLASSIC) -> list[Recording]:
    """The games in a CSV file, a Kaggle episode or a folder of either, or the shipped ones.

    Args:
        source: A path, which may name a CSV's columns, as in `games.csv:person=mine,bot=theirs`. Or `people`, or
            some of them, as in `people:experiment=2,held_back=true`.
        game: The game that was played.
    """
    if isinstance(source, str) and source.partition(":")[0].strip().lower() == "people":
        return _recordings(_shipped_games(split_spec(source)[1], game))
    place, columns = os.path.expanduser(source), Columns()  # noqa: PTH111
    if not os.path.exists(place) and (found := _WITH_COLUMNS.fullmatch(place)):  # noqa: PTH110
        place, columns = found[1], Columns.named(split_spec(found[2])[1])
    read = _folder_games if Path(place).is_dir() else _file_games
    if not (recordings := _recordings(read(Path(place), columns, game))):
        raise InputError(f"{place} holds no games{'; its subfolders are not searched' * Path(place).is_dir()}")
    return recordings


def _recordings(games: Iterable[Rounds]) -> list[Recording]:
    played = ([moves for moves in rounds if MISSED not in moves] for rounds in games)
    return [Recording(*map(bytes, zip(*rounds, strict=True))) for rounds in played if rounds]


def _shipped_games(given: dict[str, str], game: Game) -> Iterable[Rounds]:
    if game != CLASSIC:
        raise InputError(f"the recorded people played rock-paper-scissors; try {option('rules', 'classic')}")
    wanted = typed_parameters("people", given, {"experiment": 1, "held_back": False})
    require_range('"experiment" of "people"', wanted["experiment"], 1, 2)

    def is_wanted(cells: dict[str, str]) -> bool:
        traits = {"experiment": int(cells["experiment"]), "held_back": int(cells["game"]) % HELD_BACK_EVERY == 0}
        return all(traits[key] == wanted[key] for key in given)

    table = read_table(SHIPPED_FILE, read_text(SHIPPED_FILE, MAX_FILE_BYTES), Columns().of_moves)
    return csv_games(table._replace(rows=[row for row in table.rows if is_wanted(row.cells)]), Columns(), game)


def _folder_games(folder: Path, columns: Columns, game: Game) -> Iterator[Rounds]:
    files = [path for path in folder.iterdir() if path.suffix.lower() in (".csv", ".tsv", ".json")]
    if len(files) > MAX_FILES:
        raise InputError(f"{folder} has {len(files):,} files, over the limit of {MAX_FILES:,}")
    others = []
    for path in sorted(path for path in files if not path.name.startswith(".")):
        try:
            yield from _file_games(path, columns, game)
        except NotARecording as reason:
            others.append(reason)
    if others:
        logging.getLogger("throwdown").info(
            f"Passed over {len(others):,} of the folder's files. The first: {others[0]}"
        )


def _file_games(path: Path, columns: Columns, game: Game) -> Iterable[Rounds]:
    text = read_text(path, MAX_FILE_BYTES)
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        return episode_games(path, text, game)
    return csv_games(read_table(path, text, columns.of_moves), columns, game)
