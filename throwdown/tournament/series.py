"""All the matches between two entrants, at about 70 bytes each: their moves are not kept in memory."""

import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.tournament.match import require_separate
from throwdown.tournament.result import MatchResult

MAX_MATCHES = 10_000_000
WIN_POINTS, DRAW_POINTS = 3, 1
SCORE_DECIMALS = 8
"""As many as the referee keeps. Any more in a sum of scores are the error of binary fractions."""

_NOBODY = -1
_RECORD = np.dtype(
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
        # Last, so that a record that cannot be filled in does not count.
        ("played", bool),
    ]
)


def require_feasible(pairings: int, matches: int) -> None:
    if matches < 1:
        raise InputError(f"matches must be at least 1, not {matches}")
    if pairings * matches > MAX_MATCHES:
        raise InputError(f"{pairings * matches:,} matches are over the limit of {MAX_MATCHES:,}; lower --matches")


class Series:
    """Matches are numbered from 0, and each one's seed comes from the series' seed and its number."""

    def __init__(self, first: Entrant, second: Entrant, rules: Rules, seed: int, matches: int) -> None:
        require_separate(first, second)
        self.entrants, self.rules, self.seed = (first, second), rules, seed
        self.names = first.name, second.name
        self.records: np.ndarray = np.zeros(matches, _RECORD)
        self._faults: dict[int, tuple[str | None, str | None]] = {}

    def __len__(self) -> int:
        return len(self.records)

    def extend(self, matches: int) -> None:
        self.records = np.concatenate([self.records, np.zeros(matches, _RECORD)])

    def missing(self) -> NDArray[np.intp]:
        return np.flatnonzero(~self.records["played"])

    def add(self, number: int, result: MatchResult, offset: int = 0) -> None:
        """`offset` is where the match's moves are in the store, if there is one."""
        first, second = result.faults
        forfeited = first is not None, second is not None
        winner = _NOBODY if result.winner is None else result.winner
        scored = result.rounds, result.score, result.wins, winner, forfeited
        self.records[number] = *scored, result.seed, offset, result.invalid_moves, result.sticks_as_water, True
        if any(forfeited):
            # A broken entry gives the same reason in match after match.
            self._faults[number] = first and sys.intern(first), second and sys.intern(second)
        else:
            self._faults.pop(number, None)

    def forget_forfeits(self) -> None:
        """Make every match that ended in a forfeit a missing one."""
        self.records[list(self._faults)] = np.zeros((), _RECORD)
        self._faults.clear()

    def result(self, number: int) -> MatchResult:
        """A match, without its moves."""
        rounds, score, wins, winner, _, seed, _, invalid_moves, sticks_as_water, _ = self.records.item(number)
        return MatchResult(
            players=self.names,
            rounds=rounds,
            score=tuple(score.tolist()),
            wins=tuple(wins.tolist()),
            winner=None if winner == _NOBODY else winner,
            faults=self._faults.get(number, (None, None)),
            seed=seed,
            invalid_moves=tuple(invalid_moves.tolist()),
            sticks_as_water=tuple(sticks_as_water.tolist()),
        )

    def results(self) -> Iterator[MatchResult]:
        return map(self.result, range(len(self)))

    def first_fault(self, seat: int) -> str | None:
        numbers = np.flatnonzero(self.records["forfeited"][:, seat])
        return self._faults[int(numbers[0])][seat] if len(numbers) else None

    def side(self, seat: int, numbers: slice = slice(None)) -> "Side":
        return Side(self.records[numbers], seat, self.rules)


class Side:
    """Some matches of a series as one seat had them: each property has one value a match."""

    def __init__(self, records: np.ndarray, seat: int, rules: Rules) -> None:
        self._records, self._seat, self._rules = records, seat, rules

    @property
    def opponent(self) -> "Side":
        return Side(self._records, 1 - self._seat, self._rules)

    @property
    def score(self) -> np.ndarray:
        return self._records["score"][:, self._seat]

    @property
    def net(self) -> np.ndarray:
        return (self.score - self.opponent.score).round(SCORE_DECIMALS)

    @property
    def forfeited(self) -> np.ndarray:
        return self._records["forfeited"][:, self._seat]

    @property
    def invalid_moves(self) -> np.ndarray:
        return self._records["invalid_moves"][:, self._seat]

    @property
    def sticks_as_water(self) -> np.ndarray:
        return self._records["sticks_as_water"][:, self._seat]

    @property
    def won(self) -> np.ndarray:
        return self._records["winner"] == self._seat

    @property
    def drawn(self) -> np.ndarray:
        return (self._records["winner"] == _NOBODY) & ~self.forfeited

    @property
    def points(self) -> np.ndarray:
        return WIN_POINTS * self.won + DRAW_POINTS * self.drawn

    @property
    def rounds_won(self) -> np.ndarray:
        """With the rounds that the opponent's forfeit handed over, so that it never pays to forfeit."""
        wins = self._records["wins"][:, self._seat]
        remaining = self._rules.rounds - self._records["rounds"]
        if self._rules.target:
            remaining = np.clip(self._rules.target - wins, 0, remaining)
        return wins + remaining * (self.won & self.opponent.forfeited)
