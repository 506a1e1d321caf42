"""Recorded games between a person and a bot: the shipped ones, or a user's files."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from throwdown.game.payoffs import CLASSIC, Game
from throwdown.opponents.people.episodes import episode_games
from throwdown.opponents.people.layouts import Columns, table_games
from throwdown.opponents.people.rounds import MISSED, NotARecording, Rounds
from throwdown.opponents.people.table import csv_table, frame_table
from throwdown.support.errors import InputError, option, require_range
from throwdown.support.file_kinds import kind_by_name, kind_of
from throwdown.support.files import read_text
from throwdown.support.specs import split_spec, typed_parameters

if TYPE_CHECKING:
    from pandas import DataFrame

SHIPPED_FILE = Path(__file__).parent / "people_vs_bots.csv"
MAX_FILE_BYTES = 1_000_000_000
MAX_FILES = 10_000
HELD_BACK_EVERY = 5
"""The shipped games whose number is a multiple of this are held back from all fitting."""

_WITH_COLUMNS = re.compile(r"(.+?)(:[\w\s-]+=.*)")


@dataclass(frozen=True)
class Recording:
    """One game, without the rounds in which either side missed its move."""

    person: bytes
    bot: bytes


def load_recordings(
    source: "str | os.PathLike[str] | DataFrame", game: Game = CLASSIC, columns: Mapping[str, str] | None = None
) -> list[Recording]:
    """The games in a CSV file, a Kaggle episode, a folder of either or a DataFrame, or the shipped ones.

    Args:
        source: A path, which may name a CSV's columns, as in `games.csv:person=mine,bot=theirs`. Or `people`, or
            some of them, as in `people:experiment=2,held_back=true`.
        game: The game that was played.
        columns: What would follow a path's colon.
    """
    given = dict(columns or {})
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "columns") or not hasattr(source, "iloc"):
            raise InputError(f"recordings are a path or a pandas DataFrame, not a {type(source).__name__}")
        return _some("the DataFrame holds no games", table_games(frame_table(source), Columns.named(given), game))
    if isinstance(source, str) and source.partition(":")[0].strip().lower() == "people":
        return _recordings(_shipped_games(split_spec(source)[1], game))
    place = os.path.expanduser(source)  # noqa: PTH111
    if not os.path.exists(place) and (found := _WITH_COLUMNS.fullmatch(place)):  # noqa: PTH110
        place, given = found[1], given | split_spec(found[2])[1]
    read = _folder_games if Path(place).is_dir() else _file_games
    refusal = f"{place} holds no games{'; its subfolders are not searched' * Path(place).is_dir()}"
    return _some(refusal, read(Path(place), Columns.named(given), game))


def _some(refusal: str, games: Iterable[Rounds]) -> list[Recording]:
    if not (recordings := _recordings(games)):
        raise InputError(refusal)
    return recordings


def _recordings(games: Iterable[Rounds]) -> list[Recording]:
    played = ([moves for moves in rounds if MISSED not in moves] for rounds in games)
    return [Recording(*map(bytes, zip(*rounds, strict=True))) for rounds in played if rounds]


def _shipped_games(given: dict[str, str], game: Game) -> Iterable[Rounds]:
    if game != CLASSIC:
        raise InputError(f"the recorded people played rock-paper-scissors; try {option('rules', 'classic')}")
    wanted = typed_parameters("people", given, {"experiment": 1, "held_back": False})
    require_range('"experiment" of "people"', wanted["experiment"], 1, 2)

    def is_wanted(experiment: str, number: str) -> bool:
        traits = {"experiment": int(experiment), "held_back": int(number) % HELD_BACK_EVERY == 0}
        return all(traits[key] == wanted[key] for key in given)

    table = csv_table(SHIPPED_FILE, read_text(SHIPPED_FILE, MAX_FILE_BYTES), Columns().needed)
    games = zip(table_games(table, Columns(), game), table.rows(["experiment", "game"]), strict=True)
    return [rounds for rounds, (_, cells) in games if is_wanted(*cells)]


def _folder_games(folder: Path, columns: Columns, game: Game) -> Iterator[Rounds]:
    files = [
        path for path in folder.iterdir() if path.suffix.lower() in (".csv", ".tsv", ".json") or kind_by_name(path)
    ]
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
    if kind := kind_of(path):
        raise NotARecording(f"{path} is {kind.name}; {kind.to_csv or 'it holds no play, so name a CSV file of that'}")
    text = read_text(path, MAX_FILE_BYTES)
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        return episode_games(path, text, game)
    return table_games(csv_table(path, text, columns.needed), columns, game)
