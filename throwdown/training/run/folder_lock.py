"""One process at a time trains in a run's folder, and a run that is refused leaves no trace."""

import contextlib
import shutil
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from throwdown.agents.run_folder import CHECKPOINTS, CONFIG_FILE
from throwdown.support.errors import InputError
from throwdown.training.run.plan import RunPlan
from throwdown.training.run.stored_code import SOURCES


class FolderTaken(InputError):
    """Another process got there first."""


@contextlib.contextmanager
def lock_run_folder(plan: RunPlan) -> Iterator[Callable[[], None]]:
    """Hold the run's folder, and give a function to call when training begins.

    A new run's config is stored at once, so that it can be resumed however early it is killed. If the run is
    refused before training begins, its folder is removed again; after that, nothing is.
    """
    folder = plan.folder
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    with _locked(folder):
        if plan.is_new and (folder / CONFIG_FILE).exists():
            raise FolderTaken(f"another run has taken {folder}; choose another --out")
        if plan.is_new:
            plan.write()
        begun = threading.Event()
        try:
            yield begun.set
        except InputError:
            if plan.is_new and not begun.is_set():
                _remove_run(folder, made)
            raise


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / CHECKPOINTS / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise FolderTaken(f"another process is training in {folder}") from error
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    with held:
        yield


def _remove_run(folder: Path, made: list[Path]) -> None:
    with contextlib.suppress(OSError):
        (folder / CONFIG_FILE).unlink()
        shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)
        shutil.rmtree(folder / SOURCES, ignore_errors=True)
        for path in made:
            path.rmdir()
