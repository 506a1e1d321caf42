"""One config trained with several seeds, here or on a Ray cluster."""

import functools
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from throwdown.agents.run_folder import AGENT_FILE
from throwdown.roster import Players
from throwdown.support.errors import InputError
from throwdown.support.files import require_empty_folder, write_whole
from throwdown.tournament import Evaluation, evaluate, ordered_map
from throwdown.training.config import Config
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.run import carry_out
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
    """Train once with each seed, and give each run's folder, `seed-N` under `out`, as it is finished."""
    folder = run_folder(config, out, resume)
    if not resume:
        require_empty_folder(folder, "choose another --out, or add --resume")
    elif not isinstance(config, Config) and (begun := seed_configs(Path(config))):
        config = begun[0]
    plans = plan_seeds(config, seeds, folder, overrides, resume)
    pool = OpponentPool.of(plans[0].config)
    yield from train_plans([(plan, pool) for plan in plans], workers, ray)


def plan_seeds(
    config: str | Path | Config, seeds: Sequence[int], folder: Path, overrides: Sequence[str], resume: bool
) -> list[RunPlan]:
    if not 0 < len(set(seeds)) == len(seeds) <= MAX_SEEDS:
        raise InputError(f"give from 1 to {MAX_SEEDS} seeds, each once")
    plans = [plan_run(config, folder / f"seed-{seed}", overrides, seed, resume) for seed in seeds]
    if (begun := next((plan for plan in plans if not plan.is_new), None)) is None:
        return plans
    # A seed that starts only now takes the overrides that the others began with.
    return [
        replace(begun, config=begun.config.model_copy(update={"seed": seed}), folder=plan.folder, is_new=True)
        if plan.is_new
        else plan
        for seed, plan in zip(seeds, plans, strict=True)
    ]


def train_plans(runs: Sequence[tuple[RunPlan, OpponentPool]], workers: int, ray: str | None) -> Iterator[Path]:
    """Train side by side, and give each run's folder, in order, as it is finished."""
    if ray is None:
        yield from ordered_map(functools.partial(_train_here, max(1, workers // len(runs))), runs, workers)
        return
    tasks = [(plan, pool.portable(), _read_files(plan.folder)) for plan, pool in runs]
    for (plan, _, sent), files in zip(tasks, ordered_map(_train_elsewhere, tasks, ray=ray), strict=True):
        _write_files(plan.folder, files)
        for outdated in sent.keys() - files.keys():
            (plan.folder / outdated).unlink()
        yield plan.folder


def closing_scores(
    runs: Sequence[Path], config: Config, against: Players | None, seed: int | None, workers: int, ray: str | None
) -> list[Evaluation]:
    """The finished runs of a config against its evaluation's opponents, or `against`; none if it asks for none."""
    matches, against = config.evaluation.final_matches, against or config.evaluation.against
    if not matches or not against:
        return []
    rules, options = config.parsed_rules(), config.league.load_options()
    return evaluate(runs, against, rules, matches=matches, seed=seed, workers=workers, ray=ray, options=options)


def _train_here(workers: int, run: tuple[RunPlan, OpponentPool]) -> Path:
    plan, pool = run
    carry_out(plan, pool, workers)
    return plan.folder


def _train_elsewhere(task: tuple[RunPlan, OpponentPool, Files]) -> Files:
    plan, pool, files = task
    with tempfile.TemporaryDirectory() as scratch:
        _write_files(Path(scratch), files)
        carry_out(replace(plan, folder=Path(scratch)), pool)
        return _read_files(Path(scratch))


def _read_files(folder: Path) -> Files:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("**/[!.]*") if path.is_file()}


def _write_files(folder: Path, files: Files) -> None:
    from throwdown.training.run.checkpoint import STATE_FILE

    # An agent file marks its checkpoint, or the run, as complete, so the config and states go first.
    for name in sorted(files, key=lambda name: (name.endswith(AGENT_FILE), name.endswith(STATE_FILE), -len(name))):
        write_whole(folder / name, files[name])
