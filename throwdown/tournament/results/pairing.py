"""One player's matches against one opponent: the form in which every figure reads results."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from throwdown.game.moves import cooperative_move
from throwdown.support.numbers import SCORE_DECIMALS
from throwdown.tournament.results.match_result import Moves
from throwdown.tournament.results.seed_folders import Seed, training_seed
from throwdown.tournament.results.series import NOBODY, Series
from throwdown.tournament.results.statistics import Figures, average, mean_interval

WIN_POINTS, DRAW_POINTS = 3, 1
RATE_DECIMALS = 12


class Pairing:
    """The played matches of a series, or of a slice of it, as one seat had them. Arrays have one value a match."""

    __slots__ = ("_numbers", "player", "seat", "series")

    def __init__(self, series: Series, seat: int = 0, numbers: slice = slice(None), player: str | None = None) -> None:
        self.series, self.seat, self._numbers = series, seat, numbers
        self.player = series.names[seat] if player is None else player

    def __repr__(self) -> str:
        return f"Pairing({self.player!r} against {self.opponent!r}, {len(self.records)} matches)"

    @property
    def opponent(self) -> str:
        return self.series.names[1 - self.seat]

    @property
    def fingerprints(self) -> tuple[str, str]:
        """The player's, then the opponent's."""
        return self.series.fingerprints[self.seat], self.series.fingerprints[1 - self.seat]

    @property
    def is_own_seed(self) -> bool:
        """Whether a run meets itself among a folder of seeds. That says nothing of how it does with the others."""
        seed = isinstance(self.opponent, Seed) and training_seed(self.opponent)
        return bool(seed) and self.fingerprints[0] == self.fingerprints[1] and training_seed(self.player) in ("", seed)

    @property
    def weight(self) -> float:
        """The opponent's, in the player's population return."""
        return 0.0 if self.is_own_seed else self.series.participants[1 - self.seat].weight

    @property
    def records(self) -> np.ndarray:
        records = self.series.records[self._numbers]
        return records if records["played"].all() else records[records["played"]]

    @property
    def numbers(self) -> np.ndarray:
        """Each match's number in the series."""
        played = self.series.records["played"]
        return np.arange(len(played))[self._numbers][played[self._numbers]]

    @property
    def first_seed(self) -> int:
        return int(self.records["seed"][0])

    def own(self, key: str) -> np.ndarray:
        """The player's half of a field of the records, such as `score`, `forfeited` or `chosen`."""
        return self.records[key][:, self.seat]

    @property
    def nets(self) -> np.ndarray:
        scores = self.records["score"]
        return (scores[:, self.seat] - scores[:, 1 - self.seat]).round(SCORE_DECIMALS)

    @property
    def utilities(self) -> np.ndarray:
        """What the player plays for: its net, or in a game of `payoffs` its own score; as `comparable` gives it."""
        scores = self.records["score"]
        utilities = self.series.rules.utility(scores[:, self.seat], scores[:, 1 - self.seat])
        return self._without_seats(self.comparable(utilities.round(SCORE_DECIMALS)))

    @property
    def game_seats(self) -> np.ndarray:
        """The player's seat in each match: 1 or 2, or 0 where the seats are alike."""
        seats = self.records["seat"]
        return (3 - seats) % 3 if self.seat else seats

    def in_seat(self, seat: int) -> "Pairing":
        """Of matches in which the seats differ and are taken in turn."""
        start, stop = self._numbers.start or 0, self._numbers.stop
        return Pairing(self.series, self.seat, slice(start + (start + seat + self.seat + 1) % 2, stop, 2), self.player)

    def _without_seats(self, values: np.ndarray) -> np.ndarray:
        """The seats are taken in turn, not by luck, so what a seat is worth must not widen an interval."""
        if not self.series.rules.seatings[1:] or len(values) < 3 or np.ptp(seats := self.game_seats - 1) == 0:
            return values
        means = np.bincount(seats, values) / np.bincount(seats)
        spread = (values - means[seats]) * np.sqrt((len(values) - 1) / (len(values) - 2))
        return (means.mean() + spread).round(RATE_DECIMALS)

    def comparable(self, totals: np.ndarray, rounds: np.ndarray | None = None) -> np.ndarray:
        """Each match's total as it is, or where a match's length is luck, as a figure a round.

        The mean of those is all the points over all the rounds, and their spread gives that ratio's interval.
        `rounds` are by default all that were scored, with those that a forfeit handed over.
        """
        if not self.series.rules.ends_by_chance or not len(totals):
            return totals
        if rounds is None:
            rounds = self.records["rounds"] + self._rounds_left() * self.records["forfeited"].any(axis=1)
        ratio = totals.sum() / max(rounds.sum(), 1)
        return (ratio + (totals - ratio * rounds) / (rounds.mean() or 1)).round(RATE_DECIMALS)

    @property
    def cooperation(self) -> np.ndarray:
        """The share of its choices that were to cooperate, in a game that has such a move. Its mean is over rounds."""
        chosen = self.own("chosen").clip(0)
        return chosen[:, cooperative_move(self.series.rules.game.payoffs)] / (chosen.sum(axis=1).mean() or 1)

    @property
    def won(self) -> np.ndarray:
        return self.records["winner"] == self.seat

    @property
    def drawn(self) -> np.ndarray:
        return (self.records["winner"] == NOBODY) & ~self.own("forfeited")

    @property
    def outcomes(self) -> np.ndarray:
        """1 for a match won, 0 for one lost, and a half if neither side won."""
        return self.won + (self.records["winner"] == NOBODY) / 2

    @property
    def rounds_won(self) -> np.ndarray:
        """With the rounds that the opponent's forfeit handed over, so that it never pays to forfeit."""
        records, rules = self.records, self.series.rules
        wins, remaining = records["wins"][:, self.seat], self._rounds_left().round().astype(int)
        if rules.target:
            remaining = np.clip(rules.target - wins, 0, remaining)
        return wins + remaining * ((records["winner"] == self.seat) & records["forfeited"][:, 1 - self.seat])

    def _rounds_left(self) -> np.ndarray:
        """As the referee counts them after a forfeit."""
        rules, played = self.series.rules, self.records["rounds"].astype(int)
        left, certain = rules.rounds - played, np.maximum(rules.min_rounds - played, 1)
        if not rules.ends_by_chance:
            return left
        return np.minimum(left, certain - 1 + 1 / rules.end_chance if rules.end_chance else (certain + left) / 2)

    def moves(self) -> Iterator[Moves]:
        """Each match's moves, the player's first."""
        return ((both[self.seat], both[1 - self.seat]) for both in self.series.source.moves(self.records))

    def named(self, player: str) -> "Pairing":
        return Pairing(self.series, self.seat, self._numbers, player)

    def mirrored(self) -> "Pairing":
        """The same matches as the opponent had them."""
        return Pairing(self.series, 1 - self.seat, self._numbers)


Rows = Mapping[str, Sequence[Pairing]]
"""Each player's pairings."""


def both_sides(pairings: Iterable[Pairing]) -> dict[str, list[Pairing]]:
    """The rows of a round robin, in which each pairing counts for both its players."""
    rows: dict[str, list[Pairing]] = {}
    for pairing in pairings:
        for side in (pairing, pairing.mirrored()):
            rows.setdefault(side.player, []).append(side)
    return rows


def by_seat(row: Sequence[Pairing]) -> Figures:
    """Where a player takes both seats, its population return in each."""
    figures = {}
    for seat in (1, 2) if row and row[0].series.rules.seatings[1:] else ():
        met = [each for pairing in row if len((each := pairing.in_seat(seat)).records)]
        means, weights = [mean_interval(each.utilities) for each in met], [each.weight for each in met]
        figures[f"return_in_seat_{seat}"] = average(means, weights) if met else None
    return figures


def move_shares(chosen: np.ndarray, names: Sequence[str]) -> dict[str, float]:
    """Each move's share of all that a player chose, from their counts."""
    chosen = chosen.clip(0)
    return dict(zip(names, (chosen / max(chosen.sum(), 1)).tolist(), strict=True))
