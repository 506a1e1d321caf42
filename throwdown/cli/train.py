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

from throwdown.agents.run_folder import CONFIG_FILE
from throwdown.cli import options
from throwdown.cli.printing import note, print_json
from throwdown.cli.scores import is_roshambo_benchmark, print_evaluations
from throwdown.cli.training_summary import print_next_steps, print_seeds, print_sweep, quoted
from throwdown.roster import resolve
from throwdown.support.errors import InputError
from throwdown.tournament import mean_interval
from throwdown.training.config_file import load_config
from throwdown.training.run import StatusCallback, train
from throwdown.training.run.interruption import Interrupted
from throwdown.training.run.seeds import closing_scores, train_seeds
from throwdown.training.run.sweep import holds_sweep, parse_axes, train_sweep

if TYPE_CHECKING:
    from throwdown.training.run.curves import Status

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
    if sweep or (resume and holds_sweep(config, out)):
        chosen_seeds = _parse_seeds(seeds, seed) if seeds is not None else None if seed is None else [seed]
        _sweep(config, sweep or [], chosen_seeds, out, overrides, resume, against, workers, ray, as_json)
        return
    if against and not resume and not Path(config).is_dir():
        resolve(against, load_config(config, overrides).parsed_rules())
    if seeds is None and ray is None:
        folders = [_train_one(config, out, overrides, seed, resume, workers)]
    else:
        folders = _train_several(config, out, overrides, _parse_seeds(seeds, seed), resume, workers, ray)

    resolved = load_config(folders[0] / CONFIG_FILE)
    evaluations = closing_scores(folders, resolved, against, resolved.seed, workers, ray)
    if as_json:
        scores = [evaluation.to_json() for evaluation in evaluations]
        spread = mean_interval([each.population_return.value for each in evaluations]) if evaluations else None
        print_json(
            {"runs": list(map(str, folders)), "evaluations": scores} | (spread.to_json("mean_return") if spread else {})
        )
        return
    if len(evaluations) > 1:
        print_seeds(evaluations)
    elif evaluations:
        print_evaluations(evaluations, by_opponent=not brief)
    print_next_steps(folders[0], resolved.parsed_rules(), bool(evaluations) and is_roshambo_benchmark(evaluations[0]))


def _train_one(
    config: str, out: Path | None, overrides: list[str], seed: int | None, resume: bool, workers: int
) -> Path:
    try:
        with _progress() as progress:
            return train(config, out, overrides=overrides, seed=seed, resume=resume, workers=workers, progress=progress)
    except Interrupted as stop:
        note(f"Saved a checkpoint at {stop.steps:,} steps. To go on: throwdown train {quoted(stop.folder)} --resume")
        raise


def _train_several(
    config: str, out: Path | None, overrides: list[str], seeds: list[int], resume: bool, workers: int, ray: str | None
) -> list[Path]:
    folders = []
    note(f"Training seeds {', '.join(map(str, seeds))}")
    try:
        for folder in train_seeds(config, seeds, out, overrides=overrides, resume=resume, workers=workers, ray=ray):
            folders.append(folder)
            note(f"Finished {folder} ({len(folders)} of {len(seeds)})")
    except KeyboardInterrupt:
        note("To go on, repeat the command with --resume")
        raise
    return folders


def _sweep(
    config: str,
    listed: list[str],
    seeds: list[int] | None,
    out: Path | None,
    overrides: list[str],
    resume: bool,
    against: list[str] | None,
    workers: int,
    ray: str | None,
    as_json: bool,
) -> None:
    try:
        sweep = train_sweep(
            config,
            parse_axes(listed),
            seeds,
            out,
            overrides=overrides,
            resume=resume,
            against=against,
            workers=workers,
            ray=ray,
        )
    except KeyboardInterrupt:
        note("To go on, repeat the command with --resume")
        raise
    if as_json:
        print_json(sweep.to_json())
    else:
        print_sweep(sweep)


def _parse_seeds(listed: str | None, seed: int | None) -> list[int]:
    if listed is None:
        raise InputError("--ray spreads several runs over a cluster; add --seeds 1,2,3, or --sweep")
    if seed is not None:
        raise InputError("give --seed or --seeds, not both")
    words = listed.replace(",", " ").split()
    if not all(word.isdecimal() and len(word) < 19 for word in words):
        raise InputError(f'--seeds takes whole numbers, as in 1,2,3, not "{listed}"')
    return list(map(int, words))


@contextlib.contextmanager
def _progress() -> Iterator[StatusCallback]:
    """A bar in a terminal; elsewhere, a line now and then."""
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
        if bar.disable and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            last_line, left = time.monotonic(), bar.tasks[0].time_remaining
            note(text if left is None else f"{text}, {left:.0f} s left")

    bar.live.transient = True
    with contextlib.nullcontext() if bar.disable else bar:
        yield show
