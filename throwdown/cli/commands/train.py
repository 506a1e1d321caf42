"""`throwdown train`."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from throwdown.cli import options
from throwdown.cli.printing import note, print_json
from throwdown.cli.training_summary import print_runs, print_sweep, quoted
from throwdown.support.errors import InputError
from throwdown.training.run.from_config import train_runs
from throwdown.training.run.interruption import Interrupted
from throwdown.training.run.single_run import StatusCallback
from throwdown.training.sweep.axes import parse_axes
from throwdown.training.sweep.scores import score_sweep

if TYPE_CHECKING:
    from throwdown.training.run.curve_writer import Status

SECONDS_BETWEEN_LINES = 10


def command(
    config: Annotated[str, typer.Argument(metavar="CONFIG", help="A YAML file, or a bundled name such as quick.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: a new folder under runs/.")] = None,
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a config key; repeatable.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the run's last checkpoint.")] = False,
    rules: Annotated[str | None, typer.Option(metavar="NAME", help="Short for --set rules=NAME.")] = None,
    seed: options.Seed = None,
    seeds: Annotated[str | None, typer.Option(metavar="1,2,3", help="Train once with each seed, and compare.")] = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B", help="Train with each value, and compare; repeat it for a grid."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="Opponents for the closing table alone. Default: the config's."),
    ] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Leave out the scores by opponent.")] = False,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
    python: options.Python = None,
) -> None:
    """Train an agent by league self-play."""
    overrides, workers = [*(overrides or []), *([f"rules={rules}"] if rules else [])], options.worker_count(workers)
    if python is not None:
        # A path is stored whole, so that the run resumes from any folder.
        place = str(Path(python).absolute()) if os.path.exists(python) else python  # noqa: PTH110
        overrides.append(f"league.python={json.dumps(place, ensure_ascii=False)}")
    axes, seed_list = parse_axes(sweep or []), None if seeds is None else _parse_seeds(seeds)
    try:
        with _progress() as progress:
            trained = train_runs(config, axes, out, overrides, seed, seed_list, resume, against, workers, ray, progress)
    except Interrupted as stop:
        saved = "" if stop.steps is None else f"Saved a checkpoint at {stop.steps:,} steps. "
        note(f"{saved}To go on: throwdown train {quoted(stop.folder)} --resume")
        raise
    results = score_sweep(trained, against, workers, ray)
    if as_json:
        print_json(results.to_json())
    elif results.keys:
        print_sweep(results)
    else:
        print_runs(results, trained.combinations[0].config.parsed_rules(), brief)
    if trained.failures:
        raise InputError("; ".join(f"{run} failed: {why}" for run, why in trained.failures.items()))


def _parse_seeds(listed: str) -> list[int]:
    words = listed.replace(",", " ").split()
    if not all(word.isdecimal() and len(word) < 19 for word in words):
        raise InputError(f'--seeds takes whole numbers, as in 1,2,3, not "{listed}"')
    return list(map(int, words))


@contextlib.contextmanager
def _progress() -> Iterator[StatusCallback]:
    """From the first update: a bar in a terminal, and elsewhere a line now and then."""
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.TextColumn("{task.description}"), progress.TimeRemainingColumn()
    bar = progress.Progress(
        *columns, console=Console(stderr=True), disable=not sys.stderr.isatty(), refresh_per_second=4
    )
    task, last_line = bar.add_task("starting", total=None), time.monotonic()

    def show(status: "Status") -> None:
        nonlocal last_line
        score = "" if status.score is None else f", score {status.score:+z.0f} a match"
        text = f"{status.steps:,} of {status.budget:,} steps{score}"
        bar.update(task, description=text, completed=status.steps, total=status.budget)
        bar.start()
        if bar.disable and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            last_line, left = time.monotonic(), bar.tasks[0].time_remaining
            note(text if left is None else f"{text}, {left:.0f} s left")

    bar.live.transient = True
    try:
        yield show
    finally:
        bar.live.stop()
