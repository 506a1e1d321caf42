"""`train_sweep`, and the scores that training ends in: of one run, of several seeds, or of a sweep."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from throwdown.game.draws import parse_draw
from throwdown.roster import Players
from throwdown.support.errors import InputError
from throwdown.support.tables import Table, write_records
from throwdown.tournament import Estimate, Evaluation, evaluate, mean_interval
from throwdown.tournament.analysis import paired_difference
from throwdown.tournament.results.seed_folders import over_seeds
from throwdown.tournament.results.statistics import Figures, as_json
from throwdown.tournament.results.tables import decimals, score_columns, shown, table_of
from throwdown.training.config.loading import ConfigLike
from throwdown.training.config.overrides import Overrides
from throwdown.training.league.opponent_pool import able_to_play
from throwdown.training.run.from_config import train_runs
from throwdown.training.sweep.plan import SweepPlan

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

TABLE_FILE, PLOT_FILE = "sweep.csv", "sweep.svg"
FIGURES = ("population_return", "exploitability", "aggregate")


@dataclass(frozen=True)
class SweepRow:
    values: dict[str, str]
    evaluations: list[Evaluation]
    """One a seed."""
    behind_best: Estimate | None = None
    """The best row's population return less this one's, paired by seed. None for the best, or under other rules."""

    def figure(self, name: str) -> Estimate | None:
        """A figure's mean over the seeds, if the game has that figure. A lone run keeps its interval over matches."""
        return over_seeds([getattr(evaluation, name) for evaluation in self.evaluations])

    def estimates(self) -> Figures:
        return {name: self.figure(name) for name in FIGURES} | {"behind_best": self.behind_best}

    def figures(self) -> dict[str, Any]:
        return as_json(self.estimates())

    def returns(self) -> list[float]:
        return [evaluation.population_return.value for evaluation in self.evaluations]


@dataclass(frozen=True)
class SweepResults:
    """What `train_sweep` gives. Wherever a path goes, it stands for its folder."""

    folder: Path
    """Where the runs are."""
    seeds: list[int]
    rows: list[SweepRow]
    """One for each combination of values whose config asks for a closing table."""
    keys: tuple[str, ...] = ()
    """The swept keys."""
    runs: tuple[Path, ...] = ()

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return self.leaderboard().text() if self.rows else f"<{len(self.runs)} runs in {self.folder}, not scored>"

    def _repr_html_(self) -> str | None:
        return self.leaderboard().html() if self.rows else None

    def table(self) -> "DataFrame":
        """A row for each combination, indexed by its values. The columns are the figures and their intervals."""
        import pandas

        self._require_rows()
        table = pandas.DataFrame(self._records())
        return (table.set_index(list(self.keys)) if self.keys else table.set_axis([str(self.folder)])).astype(float)

    def plot(self) -> "Figure":
        """Each combination's population return and interval, with a ring for each seed."""
        from throwdown.tournament.results.plots import estimates_chart

        self._require_rows()
        rows = {", ".join(map("=".join, row.values.items())) or str(self.folder): row for row in self.rows}
        means = {name: mean for name, row in rows.items() if (mean := row.figure("population_return")) is not None}
        return estimates_chart(means, "Population return", {name: row.returns() for name, row in rows.items()})

    def to_latex(self, **options: Any) -> str:
        """The table as it is shown, for a paper. `options` go to pandas' `to_latex`, such as `caption` and `label`."""
        return self.leaderboard().latex(**options)

    def leaderboard(self) -> Table:
        """A row for each combination; or with no swept keys, for each run and their mean."""
        self._require_rows()
        spec = f".{max(decimals(row.evaluations[0].rules, 1) for row in self.rows)}f"
        labels = {key: shown(key, "") for key in self.keys} or {"Run": shown("player", "")}
        records = [row.values | row.estimates() for row in self.rows]
        if not self.keys:
            records = [*(each.figures() for each in self.rows[0].evaluations), records[0] | {"player": "Mean"}]
        return table_of(records, labels | score_columns(spec) | {"Return behind\nthe best": shown("behind_best", spec)})

    def to_json(self) -> dict[str, Any]:
        if not self.keys:
            scores = [evaluation.to_json() for row in self.rows for evaluation in row.evaluations]
            mean = mean_interval(self.rows[0].returns()).to_json("mean_return") if self.rows else {}
            return {"runs": list(map(str, self.runs)), "evaluations": scores, **mean}
        rows = [
            {"values": row.values, **row.figures(), "evaluations": [each.to_json() for each in row.evaluations]}
            for row in self.rows
        ]
        return {"folder": str(self.folder), "seeds": self.seeds, "rows": rows}

    def write(self) -> None:
        """Store a sweep's table and plot in its folder."""
        if self.rows and self.keys:
            from throwdown.tournament.results.plots import save_chart

            write_records(self.folder / TABLE_FILE, self._records())
            save_chart(self.plot(), self.folder / PLOT_FILE)

    def _records(self) -> list[dict[str, Any]]:
        """A game that is not zero-sum has no exploitability, and so no aggregate."""
        kept = [name for name in FIGURES if any(row.figure(name) for row in self.rows)] + ["behind_best"]
        return [row.values | as_json({name: row.estimates()[name] for name in kept}) for row in self.rows]

    def _require_rows(self) -> None:
        if not self.rows:
            raise InputError(f"the runs in {self.folder} were not scored; set evaluation.final_matches, and resume")


def score_sweep(sweep: SweepPlan, against: Players | None, workers: int, ray: str | None) -> SweepResults:
    """Play the finished runs against `against`, or their evaluation's opponents, and store a sweep's table."""
    rows = []
    for combination in sweep.combinations:
        config = combination.config
        if (matches := config.evaluation.final_matches) and (opponents := against or config.evaluation.against):
            rules, options = config.parsed_rules(), config.league.load_options()
            playing: dict[str, Any] = {
                "matches": matches,
                "seed": config.seed,
                "workers": workers,
                "ray": ray,
                "options": options,
            }
            opponents = against or able_to_play(opponents, parse_draw(rules))
            scores: list[Any] = []
            # Each of two learners is scored in its own seat.
            for learner, seating in zip(range(config.learners), (rules.seatings[0], rules.seatings[-1]), strict=False):
                runs = [plan.learner_folders[learner] for plan in combination.plans]
                scores += evaluate(runs, opponents, seating if config.learners == 2 else rules, **playing)
            rows.append(SweepRow(combination.values, scores))
    best = max(rows, key=lambda row: np.mean(row.returns()), default=None)
    for index, row in enumerate(rows):
        if best and row is not best:
            # Rows under other rules, or with other opponents, have no such difference.
            with contextlib.suppress(InputError):
                rows[index] = replace(row, behind_best=paired_difference(best.evaluations, row.evaluations).net)
    keys, folders = tuple(sweep.combinations[0].values), tuple(plan.folder for plan in sweep.plans)
    results = SweepResults(sweep.folder, sweep.seeds, rows, keys, folders)
    results.write()
    return results


def train_sweep(
    config: ConfigLike,
    values: Mapping[str, Sequence[Any]] | None = None,
    seeds: Sequence[int] | None = None,
    out: str | Path | None = None,
    *,
    overrides: Overrides = (),
    resume: bool = False,
    against: Players | None = None,
    workers: int = 1,
    ray: str | None = None,
) -> SweepResults:
    """Train and score each combination of some config values, with each seed.

    Args:
        config: As for `train`. To resume, it may be the sweep's folder.
        values: Each key's values, such as `{"network.hidden": [16, 32]}`. Classes and functions may be among them.
        seeds: By default, the config's one seed.
        out: The folder. By default, a new one under `runs/`.
        overrides: Changes to the config for every run, as for `train`.
        resume: Train only what is missing. `values` and `seeds` add to those that the folder has.
        against: The opponents to score against. By default, the config's `evaluation.against`.
        workers: How many cores to use. Runs train side by side.
        ray: The address of a Ray cluster, on which to train and score.
    """
    trained = train_runs(config, values or {}, out, overrides, None, seeds, resume, against, workers, ray)
    return score_sweep(trained, against, workers, ray)
