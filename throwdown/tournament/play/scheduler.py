"""Getting the missing matches of many series played: here, by workers or on a cluster."""

import contextlib
import itertools
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np

from throwdown.game.entrant import Absent, Entrant
from throwdown.game.player import Player
from throwdown.game.rules import Rules
from throwdown.parallel import MAX_WORKERS, Pool, open_pool
from throwdown.support.errors import require_range
from throwdown.support.seeds import derive_seed
from throwdown.tournament.play.match import compile_kernels, run_match
from throwdown.tournament.play.screening import Screening, Trial
from throwdown.tournament.results.match_result import MatchResult
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.storage.store import Spool, Store

LONGEST_TURN = 256
GROWTH = 1.25
"""Turns start at one match and grow with the number played, since many quick matches go faster in batches."""

Turn = tuple[Series, np.ndarray]
"""A series, and the numbers of some of its matches."""


def in_rounds(all_series: Sequence[Series]) -> Iterator[Turn]:
    """The missing matches. Nobody has two turns in a round, and every series has one before any has another."""
    ordered = _by_round([series for series in all_series if len(series.missing())])
    start, longest = 0, max(map(len, ordered), default=0)
    while start < longest:
        end = min(max(start + 1, int(start * GROWTH)), start + LONGEST_TURN)
        numbers = np.arange(start, end)
        for series in ordered:
            played = series.records["played"][start:end]
            if len(missing := numbers[: len(played)][~played]):
                yield series, missing
        start = end


def _by_round(all_series: list[Series]) -> list[Series]:
    """By the circle method: those whose places have the same sum meet, and the one left over meets the last."""
    entrants = dict.fromkeys(id(entrant) for series in all_series for entrant in series.entrants)
    places = {entrant: place for place, entrant in enumerate(entrants)}
    rounds = len(places) - 1 + len(places) % 2

    def round_of(series: Series) -> int:
        low, high = sorted(places[id(entrant)] for entrant in series.entrants)
        return (low + (low if high == rounds else high)) % rounds

    return sorted(all_series, key=round_of)


class Backlog:
    """The matches still to be played. It hands out none whose exclusive entrant is busy."""

    def __init__(self, turns: Iterable[Turn], matches: int, reach: int) -> None:
        """`turns` hold `matches` in all. No more than `reach` turns wait, so none is passed over for long."""
        self._later, self._reach = iter(turns), reach
        self._waiting: deque[Turn] = deque()
        self._busy: set[str] = set()
        self.remaining = matches

    def take(self, shares: int) -> Turn | None:
        """Some matches of one series: at most one of `shares` equal parts of all that remain."""
        self._waiting.extend(itertools.islice(self._later, max(0, self._reach - len(self._waiting))))
        size = max(1, self.remaining // shares)
        for place, (series, numbers) in enumerate(self._waiting):
            if self._busy.isdisjoint(claims := _claims(series)):
                self._busy |= claims
                series.in_play.append(time.monotonic())
                if len(numbers) > size:
                    self._waiting[place] = series, numbers[size:]
                else:
                    del self._waiting[place]
                return series, numbers[:size]
        return None

    def hand_back(self, series: Series, numbers: np.ndarray, played: int) -> None:
        self._busy -= _claims(series)
        series.in_play.pop(0)
        self.remaining -= played
        if played < len(numbers):
            self._waiting.appendleft((series, numbers[played:]))


def _claims(series: Series) -> set[str]:
    return {entrant.address() for entrant in series.entrants if entrant.exclusive}


MatchProgress = Callable[[int, int], None]
"""Called with the number of matches played, and the number due so far."""

BATCH_SECONDS = 0.05
"""A batch is handed back after this long, finished or not, so that no result waits to be stored."""
SOLO_SECONDS = 0.5
"""Workers start only for a job that lasts longer than this."""
WARM_ENTRANTS = 16


class _Batch(NamedTuple):
    first: int
    second: int
    seed: int
    numbers: list[int]
    given_up: tuple[str | None, str | None]
    """For each entrant, the reason that it forfeits without being run, if it does."""


class _GivenUp(Entrant):
    def __init__(self, entrant: Entrant, reason: str) -> None:
        self.name, self.format, self.reason = entrant.name, entrant.format, reason

    def player(self) -> AbstractContextManager[Player]:
        return contextlib.nullcontext(Absent(self.reason))


class _BatchRunner:
    """Plays batches. Each process has one, with its own copy of the entrants."""

    def __init__(self, entrants: Sequence[Entrant], rules: Rules) -> None:
        self._entrants, self._rules = entrants, rules
        self._warm: list[int] = []

    def __call__(self, batch: _Batch) -> list[MatchResult]:
        self._keep_warm([batch.first, batch.second])
        first, second = (
            _GivenUp(self._entrants[index], reason) if reason else self._entrants[index]
            for index, reason in zip((batch.first, batch.second), batch.given_up, strict=True)
        )
        results, deadline, seatings = [], time.monotonic() + BATCH_SECONDS, self._rules.seatings
        for number in batch.numbers:
            results.append(run_match(first, second, seatings[number % len(seatings)], derive_seed(batch.seed, number)))
            if time.monotonic() > deadline:
                break
        return results

    def close(self) -> None:
        while self._warm:
            self._entrants[self._warm.pop()].close()

    def _keep_warm(self, playing: list[int]) -> None:
        """A warm entrant may hold a process, so only the latest few stay so."""
        self._warm = playing + [index for index in self._warm if index not in playing]
        while len(self._warm) > WARM_ENTRANTS:
            self._entrants[self._warm.pop()].close()


class Scheduler:
    """This process plays until a worker is ready; from then on it only collects. Close it when done."""

    def __init__(
        self, entrants: Sequence[Entrant], rules: Rules, workers: int, ray: str | None, progress: MatchProgress | None
    ) -> None:
        require_range("workers", workers, 1, MAX_WORKERS)
        self._index = {id(entrant): index for index, entrant in enumerate(entrants)}
        self._runner = _BatchRunner(entrants, rules)
        self._progress = progress or (lambda played, due: None)
        self._played = self._due = 0
        self._screening = Screening()
        self._pool: Pool | None = None
        if ray is not None:
            self._pool = open_pool(_BatchRunner([entrant.portable() for entrant in entrants], rules), workers, ray)
        elif workers > 1:
            for entrant in entrants:
                compile_kernels(entrant, rules.seatings[0])
            self._pool = open_pool(self._runner, workers, None, delay=SOLO_SECONDS)

    def play(self, all_series: Sequence[Series], store: Store | Spool) -> None:
        def count_due() -> None:
            due = self._played + sum(len(series.missing()) for series in all_series)
            if due != self._due:
                self._due = due
                self._progress(self._played, due)

        def play_trials(trials: list[Trial]) -> None:
            missing = [(series, np.array([number])) for series, number in trials if number in series.missing()]
            self._play(Backlog(missing, len(missing), len(missing)), store)

        count_due()
        known = len(self._screening.given_up)
        self._screening.run(all_series, play_trials)
        for entrant in list(self._screening.given_up)[known:]:
            logging.getLogger("throwdown").warning(
                f"Giving up on {entrant.name}: it timed out in its first matches, and forfeits all the others."
            )
        count_due()
        self._play(Backlog(in_rounds(all_series), self._due - self._played, len(self._index)), store)

    def close(self) -> None:
        if self._pool:
            self._pool.close()
        self._runner.close()

    def _play(self, backlog: Backlog, store: Store | Spool) -> None:
        running: dict[Future[list[MatchResult]], tuple[Series, np.ndarray]] = {}

        def collect(series: Series, numbers: np.ndarray, results: list[MatchResult]) -> None:
            played = list(zip(numbers.tolist(), results, strict=False))
            offsets = store.append(series, played)
            for (number, result), offset in zip(played, offsets, strict=True):
                series.add(number, result, offset)
            backlog.hand_back(series, numbers, len(results))
            self._played += len(results)
            self._progress(self._played, self._due)

        while backlog.remaining:
            if self._pool and self._pool.size:
                self._runner.close()
                # A second batch each keeps the workers busy while this process stores the first.
                room = 2 * self._pool.size
                while len(running) < room and (taken := backlog.take(2 * room)):
                    running[self._pool.submit(self._batch(*taken))] = taken
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    collect(*running.pop(future), future.result())
            elif taken := backlog.take(1):
                collect(*taken, self._runner(self._batch(*taken)))

    def _batch(self, series: Series, numbers: np.ndarray) -> _Batch:
        first, second = (self._index[id(entrant)] for entrant in series.entrants)
        reason = self._screening.given_up.get
        given_up = reason(series.entrants[0]), reason(series.entrants[1])
        return _Batch(first, second, series.seed, numbers.tolist(), given_up)
