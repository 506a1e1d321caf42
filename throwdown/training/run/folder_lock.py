"""One process at a time trains in a run's folder, and a run that is refused leaves no trace."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from throwdown.agents.run_folder import CHECKPOINTS, CONFIG_FILE, checkpoint_agents
from throwdown.support.errors import InputError
from throwdown.training.run.plan import RunPlan

CURVES = "tensorboard"


class FolderTaken(InputError):
    """Another process got there first."""


@contextlib.contextmanager
def lock_run_folder(plan: RunPlan) -> Iterator[None]:
    """A new run's config is stored at once, so that it can be resumed however early it is killed."""
    folder = plan.folder
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    with _sole_use(folder):
        if plan.is_new and (folder / CONFIG_FILE).exists():
            raise FolderTaken(f"another run has taken {folder}; choose another --out")
        if plan.is_new:
            plan.write()
        try:
            yield
        except InputError:
            if plan.is_new and not checkpoint_agents(folder):
                _vacate(folder, made)
            raise


@contextlib.contextmanager
def _sole_use(folder: Path) -> Iterator[None]:
    try:
        (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / CHECKPOINTS / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise FolderTaken(f"another process is training in {folder}") from error
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    with held:
        yield


def _vacate(folder: Path, made: list[Path]) -> None:
    with contextlib.suppress(OSError):
        (folder / CONFIG_FILE).unlink()
        for name in (CURVES, CHECKPOINTS):
            shutil.rmtree(folder / name, ignore_errors=True)
        for path in made:
            path.rmdir()
