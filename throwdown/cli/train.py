"""`throwdown train`."""

import contextlib
import shlex
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from throwdown.agents.run_folder import CONFIG_FILE
from throwdown.cli import options
from throwdown.cli.printing import note, print_json, print_table, say
from throwdown.cli.scores import print_evaluations
from throwdown.game.payoffs import CLASSIC
from throwdown.support.errors import InputError
from throwdown.tournament import Evaluation, evaluate, mean_interval
from throwdown.training.config import Config
from throwdown.training.config_file import load_config
from throwdown.training.run import StatusCallback, train
from throwdown.training.run.interruption import Interrupted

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
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Train an agent by league self-play."""
    overrides, workers = [*(overrides or []), *([f"rules={rules}"] if rules else [])], options.worker_count(workers)
    if seeds is None and ray is None:
        folders = [_train_one(config, out, overrides, seed, resume, workers)]
    else:
        folders = _train_several(config, out, overrides, _parse_seeds(seeds, seed), resume, workers, ray)

    resolved = load_config(folders[0] / CONFIG_FILE)
    evaluations = _score(folders, resolved, workers, ray)
    if as_json:
        scores = [evaluation.to_json() for evaluation in evaluations]
        spread = mean_interval([each.population_return.value for each in evaluations]) if evaluations else None
        print_json(
            {"runs": list(map(str, folders)), "evaluations": scores} | (spread.to_json("mean_return") if spread else {})
        )
        return
    if len(evaluations) > 1:
        _print_seeds(evaluations)
    elif evaluations:
        print_evaluations(evaluations)
    _print_next_steps(folders[0], resolved)


def _train_one(
    config: str, out: Path | None, overrides: list[str], seed: int | None, resume: bool, workers: int
) -> Path:
    try:
        with _progress() as progress:
            return train(config, out, overrides=overrides, seed=seed, resume=resume, workers=workers, progress=progress)
    except Interrupted as stop:
        note(f"Saved a checkpoint at {stop.steps:,} steps. To go on: throwdown train {_quoted(stop.folder)} --resume")
        raise


def _train_several(
    config: str, out: Path | None, overrides: list[str], seeds: list[int], resume: bool, workers: int, ray: str | None
) -> list[Path]:
    from throwdown.training.run.seeds import train_seeds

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


def _parse_seeds(listed: str | None, seed: int | None) -> list[int]:
    if listed is None:
        raise InputError("--ray spreads several runs over a cluster; add --seeds, as in --seeds 1,2,3")
    if seed is not None:
        raise InputError("give --seed or --seeds, not both")
    words = listed.replace(",", " ").split()
    if not all(word.isdecimal() and len(word) < 19 for word in words):
        raise InputError(f'--seeds takes whole numbers, as in 1,2,3, not "{listed}"')
    return list(map(int, words))


def _score(folders: list[Path], config: Config, workers: int, ray: str | None) -> list[Evaluation]:
    matches, against = config.evaluation.final_matches, config.evaluation.against
    if not matches or not against:
        return []
    return evaluate(
        folders, against, config.parsed_rules(), matches=matches, seed=config.seed, workers=workers, ray=ray
    )


def _print_seeds(evaluations: list[Evaluation]) -> None:
    columns = [[each.population_return, each.exploitability, each.aggregate] for each in evaluations]
    rows = [[each.player, *map(format, figures)] for each, figures in zip(evaluations, columns, strict=True)]
    means = [mean_interval([figure.value for figure in column if figure]) for column in zip(*columns, strict=True)]
    print_table(["Run", "Population\nreturn", "Exploitability", "Aggregate"], [*rows, ["Mean", *map(format, means)]])
    say("\n± is a 95% interval: over matches for a run, over seeds for the mean")


def _print_next_steps(folder: Path, config: Config) -> None:
    spec = config.parsed_rules().spec
    run, rules = _quoted(folder), "" if spec == "classic" else f" --rules {_quoted(spec)}"
    benchmark = "roshambo" if config.parsed_rules().game == CLASSIC else "generated"
    say("\nTry next:")
    say(f"  throwdown evaluate {run} --against {benchmark}{rules}")
    say(f"  throwdown tournament {run} zoo{rules}")
    say(f"  throwdown play {run}{rules}")
    say(f"  tensorboard --logdir {run}")


def _quoted(text: object) -> str:
    return shlex.quote(str(text))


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
        score = "" if status.score is None else f", score {status.score:+.0f} a match"
        text = f"{status.steps:,} of {status.budget:,} steps{score}"
        bar.update(task, description=text, completed=status.steps, total=status.budget)
        if bar.disable and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            last_line, left = time.monotonic(), bar.tasks[0].time_remaining
            note(text if left is None else f"{text}, {left:.0f} s left")

    bar.live.transient = True
    with contextlib.nullcontext() if bar.disable else bar:
        yield show
