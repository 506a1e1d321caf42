"""What local workers and a cluster have in common."""

from concurrent.futures import Future
from typing import Any, Protocol

from throwdown.support.errors import InputError

ATTEMPTS = 4
"""A task that takes this many workers down with it is taken to be the cause."""


class Pool(Protocol):
    """Runs one function, which each worker keeps from task to task."""

    @property
    def size(self) -> int:
        """How many tasks it can run at once, as of now."""

    def submit(self, task: Any) -> Future[Any]: ...

    def close(self) -> None: ...


def pack(value: Any) -> bytes:
    """Pickle by value what a worker could not import: closures, and the classes of the user's script."""
    import cloudpickle

    try:
        return cloudpickle.dumps(value)
    except Exception as error:
        raise InputError(f"this cannot be sent to another process ({error}); use one worker") from error


def workers_keep_dying() -> InputError:
    return InputError(
        f"{ATTEMPTS} workers in a row died on the same task; it may run out of memory, or crash its process"
    )
