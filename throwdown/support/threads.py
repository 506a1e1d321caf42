"""A few threads for work that releases the GIL."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Crew:
    """The calling thread counts as one of the workers, so a crew of one starts no thread."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._pool: ThreadPoolExecutor | None = None

    def split(self, count: int) -> list[tuple[int, int]]:
        """The start and stop of an even share of `count` items for each worker."""
        parts = min(self.workers, count)
        return [(part * count // parts, (part + 1) * count // parts) for part in range(parts)]

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        def run(start: int, stop: int) -> list[Result]:
            return [function(item) for item in items[start:stop]]

        if self.workers == 1 or len(items) < 2:
            return run(0, len(items))
        self._pool = self._pool or ThreadPoolExecutor(self.workers - 1)
        own, *others = self.split(len(items))
        futures = [self._pool.submit(run, *part) for part in others]
        return run(*own) + [result for future in futures for result in future.result()]

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None
