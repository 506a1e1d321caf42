"""The curves that runs have logged, as a table or a plot. Neither needs torch."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from throwdown.agents.run_folder import CONFIG_FILE, runs_in
from throwdown.support.errors import InputError, unknown
from throwdown.tournament import Estimate, mean_interval
from throwdown.training.config.loading import read_values
from throwdown.training.run.plan import CURVES

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Folder = str | os.PathLike[str]
Runs = Folder | Iterable[Folder] | Mapping[Any, Folder | Iterable[Folder]]
Curve = dict[int, float]
"""The value at each step."""

_AT_STEPS = re.compile(r"(?P<folder>.+)@(?P<steps>[0-9][0-9,_]{0,20})")


class _NamedRun(NamedTuple):
    name: str
    folder: Path
    last_step: float


def curves(runs: Runs) -> "DataFrame":
    """Every logged point, one a row, in the columns `run`, `seed`, `step`, `curve` and `value`.

    Args:
        runs: A run's folder, a folder of seeds, a sweep, or a list of them; or a dict of them, by the names to show.
            The seeds of one config share their `run`, which is the folder that holds them. With `@STEPS` after a
            folder, its curves end there.
    """
    import pandas

    points = [
        (run.name, seed, step, curve, value)
        for run in _named_runs(runs)
        for seed in [read_values(run.folder / CONFIG_FILE).get("seed")]
        for curve, values in _read_curves(run).items()
        for step, value in values.items()
    ]
    return pandas.DataFrame(points, columns=["run", "seed", "step", "curve", "value"])


def plot_curves(runs: Runs, curve: str | None = None) -> "Figure":
    """One curve over the steps: a line for each run, or for a folder of seeds, their mean and its 95% band.

    Args:
        runs: As for `curves`.
        curve: Its name, such as `train/entropy`. By default `evaluation/population_return`, or if some run was
            not evaluated, `return/per_round`.
    """
    from throwdown.tournament.results.plots import line_chart

    if not (logged := [(run.name, each) for run in _named_runs(runs) if (each := _read_curves(run))]):
        raise InputError("these runs have logged no curves yet")
    if curve is None:
        evaluated = all("evaluation/population_return" in each for _, each in logged)
        curve = "evaluation/population_return" if evaluated else "return/per_round"
    seeds: dict[str, list[Curve]] = defaultdict(list)
    for name, each in logged:
        if curve in each:
            seeds[name].append(each[curve])
    if not seeds:
        names = sorted({name for _, each in logged for name in each})
        raise unknown("curve", curve, [name for name in names if curve.lower() in name.lower()] or names)
    return line_chart({name: _over_seeds(each) for name, each in seeds.items()}, "Steps", curve)


def _named_runs(runs: Runs) -> list[_NamedRun]:
    if isinstance(runs, Mapping):
        return [run for label, folders in runs.items() for run in _runs_under(folders, str(label))]
    return list(dict.fromkeys(_runs_under(runs, None)))


def _runs_under(folders: Folder | Iterable[Folder], label: str | None) -> Iterator[_NamedRun]:
    for given in folders if isinstance(folders, Iterable) and not isinstance(folders, str) else [folders]:
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"curves are read from a run's folder, not from {str(given)[:60]!r}")
        folder, last_step, at = Path(given).expanduser(), math.inf, ""
        if not folder.exists() and (found := _AT_STEPS.fullmatch(str(folder))):
            folder, last_step = Path(found["folder"]), int(re.sub("[,_]", "", found["steps"]))
            at = "" if label else f"@{last_step}"
        if not (runs := runs_in(folder) or [folder] * (folder / CONFIG_FILE).is_file()):
            raise InputError(f"{folder} is not a run, a folder of seeds or a sweep")
        for run in runs:
            combination = "".join(f"/{part}" for part in run.relative_to(folder).parts if not part.startswith("seed-"))
            yield _NamedRun(f"{label or folder}{combination}{at}", run, last_step)


def _read_curves(run: _NamedRun) -> dict[str, Curve]:
    from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

    found: dict[str, Curve] = {}
    for file in sorted((run.folder / CURVES).glob("events.out.tfevents.*")):
        for event in LegacyEventFileLoader(str(file)).Load():
            if event.HasField("session_log"):
                # A resume drops the points that a crash left beyond the checkpoint.
                found = {name: {at: each[at] for at in each if at < event.step} for name, each in found.items()}
            for point in event.summary.value:
                if point.HasField("simple_value") and event.step <= run.last_step:
                    found.setdefault(point.tag, {})[event.step] = point.simple_value
    return {name: each for name, each in found.items() if each}


def _over_seeds(seeds: list[Curve]) -> dict[float, Estimate]:
    """A resumed seed logs at other steps than the rest, so each is read between its own points."""
    steps = sorted({step for seed in seeds for step in seed})
    values = np.array([np.interp(steps, list(seed), list(seed.values()), np.nan, np.nan) for seed in seeds])
    known = np.isfinite(values)
    return {step: mean_interval(values[known[:, at], at]) for at, step in enumerate(steps) if known[:, at].any()}
