"""A sweep: one config trained with every combination of some values, each with the same seeds."""

import contextlib
import itertools
import json
import logging
import math
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ValidationError

from throwdown.agents.run_folder import SWEEP_FILE, runs_in
from throwdown.roster import Players, resolve_weighted
from throwdown.support.errors import InputError
from throwdown.support.files import read_text, require_empty_folder, write_whole
from throwdown.support.seeds import seed_or_random
from throwdown.support.yaml_text import parse_yaml
from throwdown.training.config import Config
from throwdown.training.config_file import load_config, plain_dotted_key
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.run.plan import RunPlan, run_folder
from throwdown.training.run.seeds import closing_scores, plan_seeds, train_plans
from throwdown.training.run.sweep_results import SweepResults

MAX_RUNS = 500
MAX_SWEEP_BYTES = 1_000_000
MAX_FOLDER_NAME = 120

Axes = dict[str, list[str]]
"""Each swept key's values, as `--set` would take them."""


class StoredSweep(BaseModel):
    """All that a resume needs, even for the runs that have not begun."""

    format: Literal["throwdown-sweep"] = "throwdown-sweep"
    version: Literal[1] = 1
    axes: Axes
    seeds: list[int]
    overrides: list[str]
    config: Config


def train_sweep(
    config: str | Path | Config,
    values: Mapping[str, Sequence[Any]] | None = None,
    seeds: Sequence[int] | None = None,
    out: str | Path | None = None,
    *,
    overrides: Sequence[str] = (),
    resume: bool = False,
    against: Players | None = None,
    workers: int = 1,
    ray: str | None = None,
) -> SweepResults:
    """Train and score each combination of `values`, such as `{"network.hidden": [16, 32]}`, with each seed.

    To resume, `config` may be the sweep's folder. Values and seeds default to the stored ones, and may grow.
    """
    folder, axes = _sweep_folder(config, out, resume), _axes(values or {})
    if resume and (folder / SWEEP_FILE).is_file():
        stored = _read_sweep(folder / SWEEP_FILE)
        if axes and list(axes) != list(stored.axes):
            raise InputError(f"the sweep in {folder} is over {', '.join(stored.axes)}; resume it with the same keys")
        axes, seeds = axes or stored.axes, stored.seeds if seeds is None else seeds
        overrides = [*(override for override in stored.overrides if override not in overrides), *overrides]
        config = stored.config if not isinstance(config, Config) and Path(config).is_dir() else config
    else:
        require_empty_folder(
            folder, "it holds no sweep to resume" if resume else "choose another --out, or add --resume"
        )
    grid = _grid(axes, overrides, 1 if seeds is None else len(seeds))
    if seeds is None:
        seeds = [seed_or_random(load_config(config, [*overrides, *_overrides(grid[0])]).seed)]

    plans = [plan_seeds(config, seeds, folder / _name(each), [*overrides, *_overrides(each)], resume) for each in grid]
    runs = _checked_runs(plans, against)
    stored = StoredSweep(axes=axes, seeds=list(seeds), overrides=list(overrides), config=plans[0][0].config)
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    write_whole(folder / SWEEP_FILE, stored.model_dump_json(indent=2) + "\n")
    logger = logging.getLogger("throwdown")
    logger.info(f"Sweeping in {folder}: {len(runs)} runs")
    try:
        for done, run in enumerate(train_plans(runs, workers, ray), 1):
            logger.info(f"Finished {run} ({done} of {len(runs)})")
    except InputError:
        if not runs_in(folder):
            (folder / SWEEP_FILE).unlink()
            for path in made:
                with contextlib.suppress(OSError):
                    path.rmdir()
        raise

    scores = [
        closing_scores([plan.folder for plan in group], group[0].config, against, seeds[0], workers, ray)
        for group in plans
    ]
    results = SweepResults.of(folder, list(seeds), grid, scores)
    results.write()
    return results


def holds_sweep(config: str, out: Path | None) -> bool:
    """Whether the folder that `--resume` would go on in is a sweep's."""
    if out is None and Path(config).is_dir():
        return (Path(config) / SWEEP_FILE).is_file()
    return (run_folder(config, out, resume=True) / SWEEP_FILE).is_file()


def parse_axes(listed: Iterable[str]) -> Axes:
    """From each `KEY=A,B`. The values are those of a YAML list, so one with a comma goes in quotes or brackets."""
    axes: Axes = {}
    for item in listed:
        key, equals, text = item.partition("=")
        values = f"[{text}]"
        if not equals or not isinstance(parse_yaml(values, f"--sweep {key}"), list):
            raise InputError(f'--sweep takes KEY=A,B, not "{item}"')
        if key in axes:
            raise InputError(f'"{key}" is swept twice')
        sequence: Any = yaml.compose(values, yaml.SafeLoader)
        axes[key] = [values[node.start_mark.index : node.end_mark.index] for node in sequence.value]
    return axes


def _sweep_folder(config: str | Path | Config, out: str | Path | None, resume: bool) -> Path:
    if isinstance(config, Config) or not (Path(config) / SWEEP_FILE).is_file():
        return run_folder(config, out, resume)
    if not resume or (out is not None and Path(out).resolve() != Path(config).resolve()):
        raise InputError(f"{config} is a sweep; to go on with it, add --resume and no --out")
    return Path(config)


def _read_sweep(path: Path) -> StoredSweep:
    try:
        return StoredSweep.model_validate_json(read_text(path, MAX_SWEEP_BYTES))
    except ValidationError as error:
        raise InputError(f"{path} is damaged, or was written by a newer Throwdown") from error


def _axes(values: Mapping[str, Sequence[Any]]) -> Axes:
    axes: Axes = {}
    for key, listed in values.items():
        if plain_dotted_key(key) in axes:
            raise InputError(f'"{key}" is swept twice')
        if isinstance(listed, str) or not isinstance(listed, Iterable):
            raise InputError(f'the values of "{key}" should be a list')
        axes[plain_dotted_key(key)] = [
            json.dumps(each) if isinstance(each, dict | list | None) else str(each) for each in listed
        ]
    return axes


def _grid(axes: Axes, overrides: Sequence[str], seeds: int) -> list[dict[str, str]]:
    if not axes or not all(axes.values()):
        raise InputError("a sweep needs values for each key, as in --sweep network.hidden=16,32")
    if "seed" in axes:
        raise InputError("to sweep over seeds, use --seeds")
    if both := axes.keys() & {plain_dotted_key(override.partition("=")[0]) for override in overrides}:
        raise InputError(f'"{min(both)}" is both set and swept')
    if (runs := seeds * math.prod(map(len, axes.values()))) > MAX_RUNS:
        raise InputError(f"this sweep has {runs:,} runs, over the limit of {MAX_RUNS}")
    grid = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    if len({_name(values).lower() for values in grid}) < len(grid):
        raise InputError("list each value of a sweep once")
    return grid


def _overrides(values: dict[str, str]) -> list[str]:
    return [f"{key}={text}" for key, text in values.items()]


def _name(values: dict[str, str]) -> str:
    """A folder's name. Where that cannot spell the values, a hash keeps it apart from the others."""
    text = ",".join(_overrides(values))
    name = re.sub(r"[^A-Za-z0-9_.=,+-]+", "_", text)[:MAX_FOLDER_NAME]
    return name if name == text else f"{name}-{zlib.crc32(text.encode(errors='replace')):08x}"


def _checked_runs(plans: list[list[RunPlan]], against: Players | None) -> list[tuple[RunPlan, OpponentPool]]:
    """Every player is looked up now, so that a misspelt one does not stop the sweep hours in."""
    runs = []
    for group in plans:
        pool = OpponentPool.of(group[0].config)
        resolve_weighted(against or [], group[0].config.parsed_rules())
        runs += [(plan, pool) for plan in group]
    return runs
