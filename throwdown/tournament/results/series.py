"""All the matches between two players, as one array of records. Their moves are kept elsewhere."""

import functools
import itertools
import sys
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, option
from throwdown.support.seeds import derive_seed
from throwdown.tournament.results.match_result import MatchResult, Moves
from throwdown.tournament.results.storage.settings import Participant, Settings

MAX_MATCHES = 10_000_000
NOBODY = -1
"""In a record, the winner of a match that had none."""


class MoveSource(Protocol):
    def moves(self, records: np.ndarray) -> Iterator[Moves]:
        """The moves of each of these matches."""


class Series:
    """Matches are numbered from 0, and each one's seed comes from the series' seed and its number.

    Where the seats differ, the players change seats after each match.
    """

    entrants: tuple[Entrant, ...] = ()
    """Only results that were played in this process have them."""

    def __init__(
        self, first: Participant, second: Participant, rules: Rules, seed: int, matches: int, source: MoveSource
    ) -> None:
        self.participants, self.names = (first, second), (first.name, second.name)
        self.rules, self.seed, self.source = rules, seed, source
        # A log may hold matches past the series' end, which count once `extend` reaches them.
        self.in_play: list[float] = []
        """When each batch of its matches that is being played was handed out, by `time.monotonic`."""
        self._known, self._length = np.zeros(matches, _record(len(rules.move_names))), matches
        self._faults: dict[int, tuple[str | None, str | None]] = {}

    def __len__(self) -> int:
        return self._length

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"entrants": ()}

    @property
    def records(self) -> np.ndarray:
        return self._known[: self._length]

    @property
    def fingerprints(self) -> tuple[str, str]:
        return self.participants[0].fingerprint, self.participants[1].fingerprint

    @property
    def interpreters(self) -> list[str]:
        return [each.interpreter for each in self.participants]

    def extend(self, matches: int) -> None:
        self._length += matches
        self._make_room(self._length)

    def missing(self) -> NDArray[np.intp]:
        return np.flatnonzero(~self.records["played"])

    def add(self, number: int, result: MatchResult, offset: int = 0) -> None:
        """`offset` is where the source has the match's moves."""
        if number >= len(self._known):
            self._make_room(number + number // 2 + 1)
        first, second = result.faults
        forfeited = first is not None, second is not None
        winner = NOBODY if result.winner is None else result.winner
        scored = result.rounds, result.score, result.wins, winner, forfeited, result.seed, offset
        counted = result.invalid_moves, result.sticks_as_water, result.times_chosen(self.rules), result.seat
        self._known[number] = *scored, *counted, True
        if any(forfeited):
            # A broken entry gives the same reason in match after match.
            self._faults[number] = first and sys.intern(first), second and sys.intern(second)
        else:
            self._faults.pop(number, None)

    def forget_forfeits(self) -> None:
        """Make every match that ended in a forfeit a missing one."""
        self._known[list(self._faults)] = np.zeros((), self._known.dtype)
        self._faults.clear()

    def result(self, number: int) -> MatchResult:
        """A match, without its moves."""
        return next(self.results(np.array([number])))

    def results(self, numbers: np.ndarray | None = None) -> Iterator[MatchResult]:
        """These matches, or all that have been played, without their moves."""
        numbers = np.flatnonzero(self.records["played"]) if numbers is None else numbers
        for start in range(0, len(numbers), 1000):
            records = self._known[some := numbers[start : start + 1000]]
            keys = "rounds", "winner", "seed", "seat", "score", "wins", "invalid_moves", "sticks_as_water"
            columns = (records[key].tolist() for key in keys)
            for number, rounds, winner, seed, seat, *pairs in zip(some.tolist(), *columns, strict=True):
                score, wins, invalid, water = map(tuple, pairs)
                winner, faults = None if winner == NOBODY else winner, self._faults.get(number, (None, None))
                yield MatchResult(
                    self.names, rounds, score, wins, winner, faults, seed, (b"", b""), invalid, water, seat=seat
                )

    def first_fault(self, seat: int) -> str | None:
        numbers = np.flatnonzero(self.records["forfeited"][:, seat])
        return self._faults[int(numbers[0])][seat] if len(numbers) else None

    def _make_room(self, matches: int) -> None:
        if matches > len(self._known):
            known, self._known = self._known, np.zeros(matches, self._known.dtype)
            self._known[: len(known)] = known


def plan_series(settings: Settings, source: MoveSource) -> list[Series]:
    """Every series that the settings ask for, with no match played yet.

    In an evaluation every player meets the same seeds. Where both can gain, a tournament's players also meet
    themselves: that counts in no standing, but a population cannot evolve without it.
    """
    players, opponents, is_tournament = settings.players, settings.opponents, settings.kind == "tournament"
    pairs: Iterable[tuple[Participant, Participant]] = itertools.product(players, opponents)
    if is_tournament:
        mirrors = [] if settings.rules.is_zero_sum else zip(players, players, strict=True)
        pairs = itertools.chain(itertools.combinations(players, 2), mirrors)
    require_feasible(len(players) * (len(opponents) or (len(players) - 1) / 2), settings.matches)
    all_series = []
    for first, second in pairs:
        seed = derive_seed(settings.seed, *((first.name, second.name) if is_tournament else (second.name,)))
        all_series.append(Series(first, second, settings.rules, seed, settings.matches, source))
    return all_series


def require_feasible(pairings: float, matches: int) -> None:
    if matches < 1:
        raise InputError(f"matches must be at least 1, not {matches}")
    if (count := round(pairings) * matches) > MAX_MATCHES:
        raise InputError(f"{count:,} matches are over the limit of {MAX_MATCHES:,}; lower {option('matches')}")


@functools.cache
def _record(moves: int) -> np.dtype:
    return np.dtype(
        [
            ("rounds", np.int32),
            ("score", np.float64, 2),
            ("wins", np.int32, 2),
            ("winner", np.int8),
            ("forfeited", bool, 2),
            ("seed", np.int64),
            ("offset", np.int64),
            ("invalid_moves", np.int32, 2),
            ("sticks_as_water", np.int32, 2),
            ("chosen", np.int32, (2, moves)),
            ("seat", np.int8),
            # Last, so that a record that cannot be filled in does not count.
            ("played", bool),
        ]
    )
