"""A cross-table from a CSV file: a tournament's `cross_table.csv`, or a published one."""

import csv
import io
import math
from pathlib import Path

from throwdown.support.errors import InputError
from throwdown.support.files import read_text

MAX_TABLE_BYTES = 10_000_000
_SUMMARIES = ("total", "totals", "sum", "mean", "average")


def read_cross_table(path: Path) -> dict[str, dict[str, float]]:
    """The first row names the opponents, and the first column the players. An empty cell is a pairing not played."""
    text = read_text(path, MAX_TABLE_BYTES)
    try:
        readings = [list(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ",;\t"]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file: {error}") from error
    rows = [[cell.strip() for cell in row] for row in max(readings, key=_heading_count)]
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
