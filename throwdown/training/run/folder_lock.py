"""One process at a time trains in a run's folder, and a run that is refused leaves no trace."""

import contextlib
import shutil
from collections.abc import Iterator

from filelock import FileLock, Timeout

from throwdown.agents.run_folder import CHECKPOINTS, CONFIG_FILE
from throwdown.support.errors import InputError, option
from throwdown.training.run.plan import GAME_FILE, RunPlan
from throwdown.training.user_code.stored import SOURCES


class FolderTaken(InputError):
    """Another process got there first."""


@contextlib.contextmanager
def lock_run_folder(plan: RunPlan) -> Iterator[None]:
    """Hold the run's folder.

    A new run's config is stored at once, so that it can be resumed however early it is killed. If the run is
    refused before training begins, its folder is removed again; after that, nothing is.
    """
    folder = plan.folder
    try:
        (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / CHECKPOINTS / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise FolderTaken(f"another process is training in {folder}") from error
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    with held:
        if plan.is_new and (folder / CONFIG_FILE).exists():
            raise FolderTaken(f"another run has taken {folder}; choose another {option('out')}")
        try:
            if plan.is_new:
                plan.write()
            yield
        except InputError:
            if plan.is_new and not plan.has_begun:
                remove_run(plan)
            raise


def remove_run(plan: RunPlan) -> None:
    """Remove a run that has not begun, with the folders that were made for it."""
    for name in CHECKPOINTS, SOURCES:
        shutil.rmtree(plan.folder / name, ignore_errors=True)
    with contextlib.suppress(OSError):
        for name in GAME_FILE, CONFIG_FILE:
            (plan.folder / name).unlink(missing_ok=True)
        for folder in plan.new_folders:
            folder.rmdir()
