"""A training run: a folder with its config, checkpoints, curves and, at the end, its agent."""

import contextlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from throwdown.agents import load_agent
from throwdown.agents.run_folder import AGENT_FILE, checkpoint_agents
from throwdown.training.config import Config
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.run.folder_lock import FolderTaken, lock_run_folder
from throwdown.training.run.interruption import on_first_interrupt
from throwdown.training.run.plan import RunPlan, plan_run

if TYPE_CHECKING:
    from throwdown.training.run.curves import Status

CURVES = "tensorboard"

StatusCallback = Callable[["Status"], None]


def train(
    config: str | Path | Config,
    out: str | Path | None = None,
    *,
    overrides: Sequence[str] = (),
    seed: int | None = None,
    resume: bool = False,
    workers: int = 1,
    progress: StatusCallback | None = None,
) -> Path:
    """Train from a bundled config's name, a file or a `Config`, and give the run's folder."""
    while True:
        plan = plan_run(config, out, overrides, seed, resume)
        try:
            carry_out(plan, workers=workers, progress=progress)
            return plan.folder
        except FolderTaken:
            # Of runs that start together under runs/, the later ones take the next numbers.
            if out is not None or resume:
                raise


def carry_out(
    plan: RunPlan, pool: OpponentPool | None = None, workers: int = 1, progress: StatusCallback | None = None
) -> None:
    """Train as planned. `pool` takes the place of the players that the config names."""
    with lock_run_folder(plan) as begin:
        checkpoints = checkpoint_agents(plan.folder)
        # What `start_from` names may have changed or gone since the run began.
        latest = load_agent(checkpoints[-1][1]) if checkpoints else None
        pool = replace(pool, start=latest or pool.start) if pool else OpponentPool.of(plan.config, latest)
        where = f"Resuming {plan.folder} at {latest.steps:,} of" if latest else f"Training in {plan.folder}:"
        logging.getLogger("throwdown").info(f"{where} {plan.config.steps:,} steps, seed {plan.config.seed}")
        _train_in_folder(plan, pool, workers, progress, begin)


def _train_in_folder(
    plan: RunPlan, pool: OpponentPool, workers: int, progress: StatusCallback | None, begin: Callable[[], None]
) -> None:
    from throwdown.training.run.compiling import compiling_in_parallel

    # Torch takes seconds to load. By now bad input has been refused, and a killed run can be resumed.
    with compiling_in_parallel(plan.config, pool, workers):
        from throwdown.training.run.checkpoint import Checkpoints, restore_checkpoint
        from throwdown.training.run.curves import Curves
        from throwdown.training.run.trainer import Trainer

    with contextlib.closing(Trainer(plan.config, workers, pool)) as trainer:
        if checkpoint_agents(plan.folder):
            restore_checkpoint(trainer, plan.folder)
        # A network that cannot become an agent is refused now, which leaves its folder free for the next try.
        trainer.algorithm.stored_network()
        plan.write()
        begin()
        if trainer.steps < plan.config.steps:
            checkpoints = Checkpoints(trainer, plan.folder)
            with on_first_interrupt(checkpoints.request_stop):
                trainer.train([Curves(trainer, plan.folder / CURVES, progress), checkpoints])
        trainer.agent().save(plan.folder / AGENT_FILE)
