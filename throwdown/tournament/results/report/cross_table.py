"""The cross-table as the pages read it."""

from collections.abc import Mapping, Sequence
from typing import Any

from throwdown.tournament.results.pairing import Pairing
from throwdown.tournament.results.statistics import Estimate
from throwdown.tournament.results.tables import utility_spec

Cell = tuple[float, str, str, int, int, int]


def cell(utility: Estimate | None, pairing: Pairing) -> Cell:
    """Figures are rounded here, so that halves go the way that they do in the terminal. None is one still to come."""
    rules, matches = pairing.series.rules, len(pairing.series)
    if utility is None:
        return 0, "·", "not played yet", matches, 0, 0
    short, long = format(utility.value, utility_spec(rules, 0)), format(utility, utility_spec(rules, 1))
    lost, won = (int(side.own("forfeited").sum()) for side in (pairing, pairing.mirrored()))
    return utility.value, short, long, matches, lost, won


def cross_table(rows: Sequence[str], columns: Sequence[str], cells: Mapping[tuple[str, str], Cell]) -> dict[str, Any]:
    return {"rows": rows, "columns": columns, "cells": [[cells.get((row, each)) for each in columns] for row in rows]}
