"""The table and the plot that a sweep ends in."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from throwdown.support.errors import InputError
from throwdown.support.files import write_whole
from throwdown.tournament import Estimate, Evaluation, mean_interval
from throwdown.tournament.analysis import paired_difference
from throwdown.tournament.analysis.plot import estimates_plot
from throwdown.tournament.outputs import write_records

TABLE_FILE, PLOT_FILE = "sweep.csv", "sweep.svg"
FIGURES = ("population_return", "exploitability", "aggregate")


def over_seeds(evaluations: Sequence[Evaluation], figure: str) -> Estimate:
    """A figure's mean over runs. A lone run keeps its interval over matches."""
    estimates = [getattr(evaluation, figure) for evaluation in evaluations]
    return estimates[0] if len(estimates) == 1 else mean_interval([estimate.value for estimate in estimates])


@dataclass(frozen=True)
class SweepRow:
    values: dict[str, str]
    evaluations: list[Evaluation]
    """One a seed."""
    behind_best: Estimate | None = None
    """The best row's population return less this one's, paired by seed. None for the best, or under other rules."""

    def figure(self, name: str) -> Estimate:
        return over_seeds(self.evaluations, name)

    def figures(self) -> dict[str, Any]:
        estimates = {name: self.figure(name) for name in FIGURES} | {"behind_best": self.behind_best}
        figures: dict[str, Any] = {}
        for name, estimate in estimates.items():
            figures |= estimate.to_json(name) if estimate else {name: None, f"{name}_ci95": None}
        return figures


@dataclass(frozen=True)
class SweepResults:
    folder: Path
    seeds: list[int]
    rows: list[SweepRow]
    """One for each combination of values whose config asks for a closing table."""

    @classmethod
    def of(
        cls, folder: Path, seeds: list[int], grid: list[dict[str, str]], scores: list[list[Evaluation]]
    ) -> "SweepResults":
        rows = [SweepRow(values, evaluations) for values, evaluations in zip(grid, scores, strict=True) if evaluations]
        best = max(rows, key=lambda row: row.figure("population_return").value, default=None)
        for index, row in enumerate(rows):
            if best and row is not best:
                # Rows under other rules, or with other opponents, have no such difference.
                with contextlib.suppress(InputError):
                    rows[index] = replace(row, behind_best=paired_difference(best.evaluations, row.evaluations).net)
        return cls(folder, seeds, rows)

    def to_json(self) -> dict[str, Any]:
        rows = [
            {"values": row.values, **row.figures(), "evaluations": [each.to_json() for each in row.evaluations]}
            for row in self.rows
        ]
        return {"folder": str(self.folder), "seeds": self.seeds, "rows": rows}

    def write(self) -> None:
        if not self.rows:
            return
        write_records(self.folder / TABLE_FILE, [row.values | row.figures() for row in self.rows])
        rows = {", ".join(f"{key}={text}" for key, text in row.values.items()): row for row in self.rows}
        means = {name: row.figure("population_return") for name, row in rows.items()}
        runs = {name: [each.population_return.value for each in row.evaluations] for name, row in rows.items()}
        write_whole(self.folder / PLOT_FILE, estimates_plot(means, runs, "Population return"))
