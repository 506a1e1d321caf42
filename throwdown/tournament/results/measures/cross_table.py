"""A cross-table: each player's mean utility against each opponent."""

import csv
import io
import math
import numbers
import re
import statistics
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from throwdown.support.errors import InputError
from throwdown.support.files import read_text
from throwdown.tournament.results.seed_folders import by_folder

CrossTable = Mapping[str, Mapping[str, float]]

MAX_PLAYERS = 500


def opponents_in(table: CrossTable) -> list[str]:
    return list({name: None for row in table.values() for name in row})


def folder_table(table: CrossTable) -> dict[str, dict[str, float]]:
    """With one row, and one column, for each folder of seeds: the mean of its runs' cells."""
    columns, means = by_folder(opponents_in(table)), dict[str, dict[str, float]]()
    for folder, runs in by_folder(table).items():
        for column, opponents in columns.items():
            if known := [table[run][name] for run in runs for name in opponents if name in table[run]]:
                means.setdefault(folder, {})[column] = statistics.fmean(known)
    return means


def round_robin_players(table: CrossTable) -> list[str]:
    """The players, if they are each other's opponents; otherwise none."""
    opponents = set(opponents_in(table))
    has_no_diagonal = opponents < set(table) and not any(name in row for name, row in table.items())
    return list(table) if opponents and (has_no_diagonal or opponents == set(table)) else []


def as_matrix(
    table: CrossTable, players: Sequence[str], opponents: Sequence[str], subject: str, needs_diagonal: bool = False
) -> np.ndarray:
    """Every cell must be known, but that of a player against itself may be missing, and is then not a number."""
    if not opponents or max(len(players), len(opponents)) > MAX_PLAYERS:
        raise InputError(f"{subject} takes from 1 to {MAX_PLAYERS} players, and as many opponents")
    matrix = np.full((len(players), len(opponents)), math.nan)
    for row, player in enumerate(players):
        for column, opponent in enumerate(opponents):
            if isinstance(cell := table[player].get(opponent), numbers.Real) and math.isfinite(cell):
                matrix[row, column] = cell
            elif needs_diagonal or player != opponent:
                raise InputError(f'{subject} needs every pairing, and "{player}" has no net against "{opponent}"')
    return matrix


def looks_zero_sum(table: CrossTable) -> bool:
    """For a table that comes without its rules: whether the two sides of every pairing add up to about the same."""
    if not (players := round_robin_players(table)):
        return True
    matrix = as_matrix(table, players, players, "Rating")
    matrix /= np.nanmax(np.abs(matrix)) or 1
    sums = matrix + matrix.T
    return np.nanmax(sums) - np.nanmin(sums) <= (np.nanmax(matrix) - np.nanmin(matrix)) / 2


MAX_TABLE_BYTES = 10_000_000
_SUMMARIES = ("total", "totals", "sum", "mean", "average")


def read_cross_table(path: Path) -> dict[str, dict[str, float]]:
    """The first row names the opponents, and the first column the players. An empty cell is a pairing not played."""
    text = read_text(path, MAX_TABLE_BYTES)
    try:
        readings = [list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ",;\t"]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from error
    # A Mac may spell an accent as a character of its own.
    rows = [[unicodedata.normalize("NFC", cell.strip()) for cell in row] for row in max(readings, key=_heading_count)]
    numbered = [(line, row) for line, row in enumerate(rows, 1) if any(row)]
    if len(numbered) < 2 or not any(numbered[0][1][1:]):
        raise InputError(f"{path} should have a first row that names the opponents, then a row for each player")
    opponents = [_name(cell) for cell in numbered[0][1][1:]]
    table: dict[str, dict[str, float]] = {}
    for line, (player, *cells) in numbered[1:]:
        filled = [(place, cell) for place, cell in enumerate(cells) if cell]
        if not player or any(place >= len(opponents) or not opponents[place] for place, _ in filled):
            raise InputError(f"{path}, line {line}: each net needs a player before it and an opponent above it")
        nets = {opponents[place]: _net(cell, f"{path}, line {line}") for place, cell in filled}
        if _name(player) in table or len(nets) < len(filled):
            raise InputError(f"{path}, line {line}: a player or an opponent is listed twice")
        table[_name(player)] = nets
    if table.keys().isdisjoint(opponents) and all(re.fullmatch(r"[-+]?[\d.]+", name) for name in table):
        raise InputError(f"{path}: the first column should name the players, and holds numbers")
    for name in {name.lower() for name in table} ^ {name.lower() for name in opponents}:
        if name in _SUMMARIES:
            raise InputError(f'{path}: "{name}" looks like a summary of the others, not a player; take it out')
    return _spelt_as_players(table)


def _heading_count(rows: list[list[str]]) -> int:
    return len(next(filter(any, rows), []))


def _name(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _net(cell: str, where: str) -> float:
    try:
        net = float(cell.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        net = math.nan
    if not math.isfinite(net):
        raise InputError(f'{where}: "{cell[:40]}" is not a number such as -12.5')
    return net


def _spelt_as_players(table: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """A heading in another letter case still names that player."""
    players = {name.lower(): name for name in table}
    return {
        player: {name if name in table else players.get(name.lower(), name): net for name, net in nets.items()}
        for player, nets in table.items()
    }
