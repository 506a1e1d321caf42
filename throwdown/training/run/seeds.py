"""One config trained with several seeds, here or on a Ray cluster."""

import functools
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from throwdown.agents.run_folder import AGENT_FILE
from throwdown.support.errors import InputError
from throwdown.support.files import require_empty_folder, write_whole
from throwdown.tournament import ordered_map
from throwdown.training.config import Config
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.run import carry_out
from throwdown.training.run.checkpoint import STATE_FILE
from throwdown.training.run.plan import RunPlan, plan_run, run_folder, seed_configs

MAX_SEEDS = 100

Files = dict[str, bytes]


def train_seeds(
    config: str | Path | Config,
    seeds: Sequence[int],
    out: str | Path | None = None,
    *,
    overrides: Sequence[str] = (),
    resume: bool = False,
    workers: int = 1,
    ray: str | None = None,
) -> Iterator[Path]:
    """Gives each seed's run folder, `seed-N` under `out`, as it is finished."""
    if not 0 < len(set(seeds)) == len(seeds) <= MAX_SEEDS:
        raise InputError(f"give from 1 to {MAX_SEEDS} seeds, each once")
    folder = run_folder(config, out, resume)
    if not resume:
        require_empty_folder(folder, "choose another --out, or add --resume")
    elif not isinstance(config, Config) and (begun := seed_configs(Path(config))):
        config = begun[0]
    plans = [plan_run(config, folder / f"seed-{seed}", overrides, seed, resume) for seed in seeds]
    pool = OpponentPool.of(plans[0].config)
    if ray is None:
        train_one = functools.partial(carry_out, pool=pool, workers=max(1, workers // len(plans)))
        for plan, _ in zip(plans, ordered_map(train_one, plans, workers), strict=True):
            yield plan.folder
        return
    tasks = [(plan, _read_files(plan.folder)) for plan in plans]
    results = ordered_map(functools.partial(_train_elsewhere, pool.portable()), tasks, ray=ray)
    for (plan, sent), files in zip(tasks, results, strict=True):
        _write_files(plan.folder, files)
        for outdated in sent.keys() - files.keys():
            (plan.folder / outdated).unlink()
        yield plan.folder


def _train_elsewhere(pool: OpponentPool, task: tuple[RunPlan, Files]) -> Files:
    plan, files = task
    with tempfile.TemporaryDirectory() as scratch:
        _write_files(Path(scratch), files)
        carry_out(replace(plan, folder=Path(scratch)), pool)
        return _read_files(Path(scratch))


def _read_files(folder: Path) -> Files:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("**/[!.]*") if path.is_file()}


def _write_files(folder: Path, files: Files) -> None:
    # An agent file marks its checkpoint, or the run, as complete, so the config and states go first.
    for name in sorted(files, key=lambda name: (name.endswith(AGENT_FILE), name.endswith(STATE_FILE), -len(name))):
        write_whole(folder / name, files[name])
