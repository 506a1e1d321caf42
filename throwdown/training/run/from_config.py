"""Training from a config: one run, one for each of several seeds, or a sweep."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from throwdown.roster import Players, resolve_weighted
from throwdown.support.errors import InputError, option
from throwdown.training.config.loading import ConfigLike
from throwdown.training.config.overrides import Overrides
from throwdown.training.config.schema import warn_if_short_sighted
from throwdown.training.run.interruption import Interrupted
from throwdown.training.run.plan import FolderTaken, plan_run
from throwdown.training.run.single_run import StatusCallback, train_run
from throwdown.training.sweep.plan import Combination, SweepPlan, holds_several_runs, plan_sweep
from throwdown.training.sweep.side_by_side import look_up_players, train_side_by_side
from throwdown.training.user_code.stored import warn_unless_resumable


def train(
    config: ConfigLike,
    out: str | Path | None = None,
    *,
    overrides: Overrides = (),
    seed: int | None = None,
    seeds: Sequence[int] | None = None,
    resume: bool = False,
    workers: int = 1,
    ray: str | None = None,
    progress: StatusCallback | None = None,
) -> Path:
    """Train an agent by league self-play, and give the folder, which stands for it wherever a player goes.

    Args:
        config: A bundled config's name, a YAML file, a dict or a `Config`. To resume, it may be the folder.
        out: The folder. By default, a new one under `runs/`.
        overrides: Changes to the config, as `{"network.hidden": 16}` or `["network.hidden=16"]`.
        seed: Takes the place of the config's seed.
        seeds: Train once with each, in the subfolders `seed-N`.
        resume: Go on from the last checkpoints. `seeds` adds to those that the folder has.
        workers: How many cores to use. Seeds train side by side.
        ray: The address of a Ray cluster, on which to train the seeds.
        progress: Called with a `Status` after each update of a single run.
    """
    return train_runs(config, {}, out, overrides, seed, seeds, resume, None, workers, ray, progress).folder


def train_runs(
    config: ConfigLike,
    values: Mapping[str, Sequence[Any]],
    out: str | Path | None,
    overrides: Overrides,
    seed: int | None,
    seeds: Sequence[int] | None,
    resume: bool,
    against: Players | None,
    workers: int,
    ray: str | None,
    progress: StatusCallback | None = None,
) -> SweepPlan:
    """Train each combination of `values` with each seed. `against` is only checked, for the table that may follow."""
    if seed is not None and seeds is not None:
        raise InputError(f"give {option('seed')} or {option('seeds')}, not both")
    if values or seeds is not None or holds_several_runs(config, out, resume):
        sweep = plan_sweep(config, values, seeds if seed is None else [seed], out, overrides, resume)
        _check(sweep, against)
        return _train_several(sweep, workers, ray)
    if ray is not None:
        raise InputError(
            f"{option('ray')} spreads several runs over a cluster; give several seeds, or sweep over a key"
        )
    while True:
        plan = plan_run(config, out, overrides, seed, resume)
        _check(sweep := SweepPlan(plan.folder, [Combination({}, [plan])]), against)
        try:
            train_run(plan, None, workers, progress)
            return sweep
        except FolderTaken:
            # Of runs that start together under runs/, the later ones take the next numbers.
            if out is not None or resume:
                raise


def _check(sweep: SweepPlan, against: Players | None) -> None:
    if against:
        for combination in sweep.combinations:
            resolve_weighted(against, combination.config.parsed_rules(), combination.config.league.load_options())
    for combination in sweep.combinations:
        warn_if_short_sighted(combination.config)
    warn_unless_resumable(plan.config for plan in sweep.plans if plan.is_new)


def _train_several(sweep: SweepPlan, workers: int, ray: str | None) -> SweepPlan:
    """Gives the plan of the runs that did not fail. It raises only if all did."""
    # Every player is looked up now, so that a misspelt one does not stop the sweep hours in.
    runs = [run for combination in sweep.combinations for run in look_up_players(combination.plans)]
    logger, failures = logging.getLogger("throwdown"), {}
    sweep.require_same_code()
    sweep.write()
    logger.info(f"Runs to train in {sweep.folder}: {len(runs)} of {len(sweep.plans)}")
    try:
        for done, (folder, error) in enumerate(train_side_by_side(runs, workers, ray), 1):
            if error:
                failures[folder] = error
                logger.warning(f"{folder} has failed, and is left out ({done} of {len(runs)}): {error}")
            else:
                logger.info(f"Finished {folder} ({done} of {len(runs)})")
    except InputError:
        sweep.take_back([])
        raise
    except KeyboardInterrupt as stop:
        raise Interrupted(sweep.folder) from stop
    if failures:
        sweep.take_back(list(failures))
    if len(failures) == len(sweep.plans):
        raise next(iter(failures.values()))
    return sweep.without(failures)
