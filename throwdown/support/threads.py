"""A few threads for work that releases the GIL."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def split(count: int, parts: int) -> list[tuple[int, int]]:
    """The start and stop of even shares of `count` items, none of them empty."""
    parts = min(parts, count)
    return [(part * count // parts, (part + 1) * count // parts) for part in range(parts)]


class ThreadPool:
    """Maps a function over items. The calling thread is one of the workers, so a pool of one starts no thread."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._pool: ThreadPoolExecutor | None = None

    def map(self, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Each worker takes the next item as it becomes free. The results keep the items' order."""
        if self.workers == 1 or len(items) < 2:
            return [function(item) for item in items]
        waiting = iter(range(len(items)))

        def run() -> dict[int, Result]:
            return {index: function(items[index]) for index in waiting}

        self._pool = self._pool or ThreadPoolExecutor(self.workers - 1)
        futures = [self._pool.submit(run) for _ in range(min(self.workers, len(items)) - 1)]
        try:
            results = run()
        finally:
            # After Ctrl-C the caller may free what the other threads are working on.
            wait(futures)
        for future in futures:
            results |= future.result()
        return [results[index] for index in range(len(items))]

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None
