"""A cross-table: each player's mean utility against each opponent."""

import math
import numbers
import statistics
from collections.abc import Mapping, Sequence

import numpy as np

from throwdown.support.errors import InputError
from throwdown.tournament.results.figures import by_folder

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
