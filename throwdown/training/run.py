"""A training run: a folder with its config, checkpoints, curves and, at the end, its agent."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from filelock import FileLock, Timeout
from stable_baselines3.common.callbacks import BaseCallback

from throwdown.agents.run_folder import AGENT_FILE, CHECKPOINTS
from throwdown.support.errors import InputError
from throwdown.training.cast import Cast
from throwdown.training.checkpoint import restore_checkpoint, save_checkpoint
from throwdown.training.config import Config
from throwdown.training.curves import Curves, Status
from throwdown.training.plan import RunPlan, plan_run
from throwdown.training.trainer import Trainer

CURVES = "tensorboard"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run, which has saved a checkpoint."""

    def __init__(self, folder: Path, steps: int) -> None:
        super().__init__(folder, steps)
        self.folder, self.steps = folder, steps


def train(
    config: str | Path | Config,
    out: str | Path | None = None,
    *,
    overrides: Sequence[str] = (),
    seed: int | None = None,
    resume: bool = False,
    workers: int = 1,
    progress: Callable[[Status], None] | None = None,
) -> Path:
    """Train from a bundled config's name, a file or a `Config`, and give the run's folder."""
    plan = plan_run(config, out, overrides, seed, resume)
    carry_out(plan, Cast.of(plan.config), workers, progress)
    return plan.folder


def carry_out(plan: RunPlan, cast: Cast, workers: int = 1, progress: Callable[[Status], None] | None = None) -> None:
    # The trainer refuses what it cannot do before the folder is touched.
    with contextlib.closing(Trainer(plan.config, workers, cast)) as trainer, _sole_use(plan.folder):
        restore_checkpoint(trainer, plan.folder)
        plan.write()
        if trainer.steps < plan.config.steps:
            checkpoints = _Checkpoints(trainer, plan.folder)
            with _on_first_interrupt(checkpoints.request_stop):
                try:
                    trainer.train([Curves(trainer, plan.folder / CURVES, progress), checkpoints])
                finally:
                    trainer.model.logger.close()
        trainer.agent().save(plan.folder / AGENT_FILE)


class _Checkpoints(BaseCallback):
    """Saves between an update and the next rollout, where a run can be taken up again exactly."""

    def __init__(self, trainer: Trainer, folder: Path) -> None:
        super().__init__()
        self.trainer, self.folder, self.saved, self.stopping = trainer, folder, trainer.steps, False

    def request_stop(self) -> None:
        self.stopping = True

    def _on_rollout_start(self) -> None:
        steps, every = self.trainer.steps, self.trainer.config.checkpoint_every
        if self.stopping or steps // every > self.saved // every:
            self._on_training_end()
        if self.stopping:
            raise Interrupted(self.folder, steps)

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        save_checkpoint(self.trainer, self.folder)
        self.saved = self.trainer.steps


@contextlib.contextmanager
def _on_first_interrupt(action: Callable[[], None]) -> Iterator[None]:
    """A second Ctrl-C stops at once, as usual."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        action()

    previous = signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


@contextlib.contextmanager
def _sole_use(folder: Path) -> Iterator[None]:
    try:
        (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / CHECKPOINTS / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"another process is training in {folder}") from error
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    with held:
        yield
