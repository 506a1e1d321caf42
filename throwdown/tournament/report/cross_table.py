"""The cross-table as the pages read it."""

from collections.abc import Mapping, Sequence
from typing import Any

from throwdown.tournament.intervals import Estimate

Cell = tuple[float, str, str, int]


def cell(net: Estimate | None, matches: int) -> Cell:
    """Figures are rounded here, so that halves go the way that they do in the terminal. None is a net still to come."""
    if net is None:
        return 0, "·", "not played yet", matches
    return round(net.value, 3), f"{net.value:+z.0f}", f"{net:+.1f}", matches


def cross_table(rows: Sequence[str], columns: Sequence[str], cells: Mapping[tuple[str, str], Cell]) -> dict[str, Any]:
    return {"rows": rows, "columns": columns, "cells": [[cells.get((row, each)) for each in columns] for row in rows]}
