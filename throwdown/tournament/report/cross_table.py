"""The cross-table as the pages read it."""

from collections.abc import Mapping, Sequence
from typing import Any

from throwdown.game.rules import Rules
from throwdown.tournament.intervals import Estimate
from throwdown.tournament.text import utility_spec

Cell = tuple[float, str, str, int]


def cell(utility: Estimate | None, matches: int, rules: Rules) -> Cell:
    """Figures are rounded here, so that halves go the way that they do in the terminal. None is one still to come."""
    if utility is None:
        return 0, "·", "not played yet", matches
    short, long = format(utility.value, utility_spec(rules, 0)), format(utility, utility_spec(rules, 1))
    return utility.value, short, long, matches


def cross_table(rows: Sequence[str], columns: Sequence[str], cells: Mapping[tuple[str, str], Cell]) -> dict[str, Any]:
    return {"rows": rows, "columns": columns, "cells": [[cells.get((row, each)) for each in columns] for row in rows]}
