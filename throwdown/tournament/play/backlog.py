"""The order of play: round by round, so that the standings are fair at any moment. It changes no result."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from throwdown.tournament.results.series import Series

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
                if len(numbers) > size:
                    self._waiting[place] = series, numbers[size:]
                else:
                    del self._waiting[place]
                return series, numbers[:size]
        return None

    def hand_back(self, series: Series, numbers: np.ndarray, played: int) -> None:
        self._busy -= _claims(series)
        self.remaining -= played
        if played < len(numbers):
            self._waiting.appendleft((series, numbers[played:]))


def _claims(series: Series) -> set[str]:
    return {entrant.address() for entrant in series.entrants if entrant.exclusive}
