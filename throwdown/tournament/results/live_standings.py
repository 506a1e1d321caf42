"""The standings of a tournament that another process is still playing, read from its log."""

import copy
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from throwdown.tournament.results import tables as text
from throwdown.tournament.results.pairing import Pairing, both_sides
from throwdown.tournament.results.report.cross_table import Cell, cell, cross_table
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.standings import Standing, Tally, rank
from throwdown.tournament.results.storage.log import Line, Log
from throwdown.tournament.results.storage.store import Store

LATEST_MATCHES = 4


def count_played(all_series: Iterable[Series]) -> int:
    return sum(len(series) - len(series.missing()) for series in all_series)


class LiveStandings:
    """Make it before the first match is played. It holds no entrant and no open file, so it can be pickled."""

    def __init__(self, all_series: Sequence[Series], store: Store, ranking: str) -> None:
        self.settings, self.folder, self._ranking = store.settings, store.folder.absolute(), ranking
        self.log = Log(self.folder, self.settings.rules)
        # The series already hold whatever counts of the log so far.
        self.log.read_to = self.log.path.stat().st_size
        self._series = {series.names: copy.copy(series) for series in all_series}
        self._rows = both_sides(map(Pairing, self._series.values()))
        self._unread: Iterator[tuple[Series, Line]] | None = None
        self._stale = dict.fromkeys(self._series.values())
        """Those that have waited longest come first."""
        self._tallies: dict[tuple[str, str], Tally | None] = {}
        self._cells: dict[tuple[str, str], Cell] = {}
        self._latest: deque[dict[str, Any]] = deque(maxlen=LATEST_MATCHES)

    def catch_up(self, seconds: float = math.inf) -> bool:
        """Take in matches that have been stored since the last call, and give whether the standings have changed.

        It reads for at most `seconds`, and adds up for as long again. What is left waits for the next call.
        """
        deadline = time.monotonic() + seconds
        self._unread = self._unread or self.log.fill(self._series.values())
        for series, line in self._unread:
            self._stale[series] = None
            self._latest.appendleft({key: line[key] for key in ("players", "score", "winner", "number", "forfeit")})
            if time.monotonic() > deadline:
                break
        else:
            self._unread = None
        # The first table needs every cell.
        changed, deadline = bool(self._stale), time.monotonic() + seconds if self._cells else math.inf
        for series in list(self._stale):
            del self._stale[series]
            for pairing in Pairing(series, 0), Pairing(series, 1):
                names = pairing.player, pairing.opponent
                tally = self._tallies[names] = Tally.of(pairing)
                self._cells[names] = cell(tally.mean if tally else None, pairing)
            if time.monotonic() > deadline:
                break
        return changed

    def to_json(self) -> dict[str, Any]:
        standings = rank(self._rows, self._ranking, lambda pairing: self._tallies[pairing.player, pairing.opponent])
        first = text.headline(list(map(vars, standings)), self.settings.rules, self._ranking)
        rows, players = [self._row(each, first) for each in standings], [each.player for each in standings]
        return {
            "played": count_played(self._series.values()),
            "total": len(self._series) * self.settings.matches,
            "ranked_by": first.title,
            "standings": rows,
            "table": cross_table(players, players, self._cells),
            "latest": list(self._latest),
        }

    def stored_match(self, player: str, opponent: str, number: int) -> Line | None:
        """A match's line of the log, or None if it has not been played."""
        series = self._series.get((player, opponent)) or self._series.get((opponent, player))
        if series is None or not 0 <= number < len(series) or not series.records["played"][number]:
            return None
        return next(self.log.lines(series.records[number : number + 1]))

    def _row(self, standing: Standing, first: text.Headline) -> dict[str, Any]:
        rules, total = self.settings.rules, getattr(standing, first.key)
        return {
            **{key: getattr(standing, key) for key in ("rank", "player", "won", "drawn", "lost", "forfeits")},
            "total": format(total.value, f"z.{first.decimals}f"),
            "played": standing.won + standing.drawn + standing.lost,
            "difference": f"{standing.difference.value:+z.{text.decimals(rules, 0)}f}",
            "mean": format(standing.population_return.value, text.utility_spec(rules, 1)),
            "first_forfeit": self._first_forfeit(standing.player) if standing.forfeits else None,
        }

    def _first_forfeit(self, player: str) -> dict[str, Any]:
        pairing = next(each for each in self._rows[player] if each.own("forfeited").any())
        return {"opponent": pairing.opponent, "number": int(pairing.numbers[pairing.own("forfeited")][0])}
