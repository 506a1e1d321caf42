"""Running one function on many tasks, in worker processes or on a Ray cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import Any, TypeVar

from throwdown.parallel.cluster import RayPool
from throwdown.parallel.local import LocalPool
from throwdown.parallel.pool import Pool
from throwdown.support.errors import require_range

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 256


def open_pool(function: Callable[[Any], Any], workers: int, ray: str | None, delay: float = 0) -> Pool:
    """The cluster at `ray` if there is one; otherwise local workers, which start after `delay` seconds."""
    return LocalPool(function, workers, delay) if ray is None else RayPool(function, ray)


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int = 1, ray: str | None = None
) -> Iterator[Result]:
    """`map`, spread over workers or a cluster. The function may be a closure.

    An item whose worker is lost is run again. What the function raises is raised here. If the caller stops
    early or dies, a function that is running in a local worker gets a `KeyboardInterrupt`.
    """
    require_range("workers", workers, 1, MAX_WORKERS)
    tasks = list(items)
    workers = min(workers, len(tasks))
    if workers <= 1 and ray is None:
        yield from map(function, tasks)
        return
    with closing(open_pool(function, workers, ray)) as pool:
        for future in [pool.submit(task) for task in tasks]:
            yield future.result()
