"""Training one run in its folder."""

import contextlib
import functools
import itertools
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from throwdown.agents import Agent, load_agent
from throwdown.agents.run_folder import AGENT_FILE, checkpoint_agents, checkpoint_folder
from throwdown.compiled.jit import is_uncompiled
from throwdown.engine.program import CompiledEntrant
from throwdown.envs.matchmaker import can_oppose
from throwdown.parallel.local import LocalPool
from throwdown.roster import resolve
from throwdown.support.files import write_whole
from throwdown.tournament.play.match import compile_kernels
from throwdown.training.config.schema import Config
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.run.interruption import Interrupted, on_first_interrupt
from throwdown.training.run.plan import CURVES, RunPlan, lock_run_folder

if TYPE_CHECKING:
    from throwdown.training.run.curve_writer import Status

StatusCallback = Callable[["Status"], None]


def train_run(
    plan: RunPlan, pool: OpponentPool | None = None, workers: int = 1, progress: StatusCallback | None = None
) -> None:
    """Train as planned. `pool` takes the place of the players that the config names."""
    logger = logging.getLogger("throwdown")
    if plan.is_finished:
        logger.info(f"{plan.folder} has finished, and is left as it is. To train it on, raise its steps.")
        return
    with lock_run_folder(plan):
        if plan.is_trained:
            plan.write()
            for folder in plan.learner_folders:
                write_whole(folder / AGENT_FILE, checkpoint_agents(folder)[-1][1].read_bytes())
            return
        latest = latest_agent(plan)
        pool = replace(pool, start=latest or pool.start) if pool else OpponentPool.of(plan.config, latest)
        where = f"Resuming {plan.folder} at {latest.steps:,} of" if latest else f"Training in {plan.folder}:"
        logger.info(f"{where} {plan.config.steps:,} steps, seed {plan.config.seed}")
        _train_in_folder(plan, pool, workers, progress)


def latest_agent(plan: RunPlan, folder: Path | None = None) -> Agent | None:
    """It takes the place of `start_from`, which may have changed or gone since the run began."""
    file = checkpoint_folder(folder or plan.learner_folders[0], plan.steps_trained) / AGENT_FILE
    return load_agent(file) if file.is_file() else None


def _train_in_folder(plan: RunPlan, pool: OpponentPool, workers: int, progress: StatusCallback | None) -> None:
    # Torch takes seconds to load. By now bad input has been refused, and a killed run can be resumed.
    with compiling_in_parallel(plan.config, pool, workers):
        from throwdown.training.run.checkpoint import restore_checkpoint, save_checkpoints
        from throwdown.training.run.curve_writer import Curves
        from throwdown.training.run.trainer import Trainer

    with contextlib.ExitStack() as stack:
        trainers: dict[Path, Trainer] = {}
        for number, folder in enumerate(plan.learner_folders, plan.config.learners - 1):
            latest = latest_agent(plan, folder)
            trainer = Trainer(plan.config, workers, replace(pool, start=latest or pool.start), number)
            trainers[folder] = stack.enter_context(contextlib.closing(trainer))
            if latest:
                restore_checkpoint(trainer, folder, plan.steps_trained)
            # A network that cannot become an agent is refused now, which leaves its folder free for the next try.
            trainer.agent()
        for one, other in zip(trainers.values(), reversed(trainers.values()), strict=True):
            one.partner = other
        plan.write()
        stopping: list[bool] = []
        stack.enter_context(on_first_interrupt(lambda: stopping.append(True)))
        saved, every = trainer.steps, plan.config.checkpoint_every
        updates = (each.updates([Curves(each, folder / CURVES, progress)]) for folder, each in trainers.items())
        for _ in itertools.zip_longest(*updates):
            if trainer.steps < plan.config.steps and (stopping or trainer.steps // every > saved // every):
                save_checkpoints(trainers)
                saved = trainer.steps
                if stopping:
                    raise Interrupted(plan.folder, saved)
        save_checkpoints(trainers)
        for folder, trainer in trainers.items():
            trainer.agent().save(folder / AGENT_FILE)


@contextlib.contextmanager
def compiling_in_parallel(config: Config, pool: OpponentPool, workers: int) -> Iterator[None]:
    """Load torch in the block. After it, the learner and the opponents are compiled."""
    if workers == 1 or not (waiting := _uncompiled_opponents(config, pool)):
        yield
        return
    rules = config.parsed_rules().mirrored
    with contextlib.closing(LocalPool(functools.partial(compile_kernels, rules=rules), 1)) as other_process:
        futures = [other_process.submit(opponent) for opponent in waiting]
        yield
        from throwdown.training.ppo.kinds import kind_of

        kind_of(config.network_shape(pool.start)).compile()
        # The two processes work toward each other, and each finds in the cache what the other has done.
        for opponent in reversed(waiting):
            compile_kernels(opponent, rules)
        wait(futures)


def _uncompiled_opponents(config: Config, pool: OpponentPool) -> list[CompiledEntrant]:
    rules, source = config.parsed_rules().mirrored, config.parsed_draw().sources[0]
    groups = [group for group in ("generated", "zoo") if getattr(config.league.shares, group)]
    opponents = [*(resolve(groups, rules) if groups else []), *pool.players, *pool.evaluation_opponents]
    bots = [each for each in opponents if isinstance(each, CompiledEntrant) and each.format != "agent"]
    bots = [bot for bot in bots if can_oppose(bot, source)]
    return [bot for bot in bots if is_uncompiled(bot.program(rules, 0).step)]
