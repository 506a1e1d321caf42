"""The standings of a tournament that another process is still playing, read from its log."""

import copy
import json
from collections import Counter, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from throwdown.tournament.intervals import mean_interval
from throwdown.tournament.report.cross_table import Cell, cell, cross_table
from throwdown.tournament.series import Series
from throwdown.tournament.standings import RANKINGS
from throwdown.tournament.store import LOG_FILE, Store, stored_result

LATEST_MATCHES = 4


class LiveStandings:
    """Make it before the first match is played. It holds no entrant and no open file, so it can be pickled."""

    def __init__(self, all_series: Sequence[Series], store: Store, ranking: str) -> None:
        self.settings, self.folder, self._key = store.settings, store.folder.absolute(), RANKINGS[ranking]
        self._series = {series.names: _without_entrants(series) for series in all_series}
        # The series already hold whatever counts of the log so far.
        self._offset = self._log.stat().st_size
        self._stale = set(self._series)
        self._totals: dict[tuple[str, str], Counter[str]] = {}
        self._cells: dict[tuple[str, str], Cell] = {}
        self._latest: deque[dict[str, Any]] = deque(maxlen=LATEST_MATCHES)

    def catch_up(self) -> bool:
        """Read the matches that have been stored since the last call. Gives whether the standings have changed."""
        with self._log.open("rb") as log:
            log.seek(self._offset)
            end = self._log.stat().st_size
            while self._offset < end and (line := log.readline()).endswith(b"\n"):
                stored = json.loads(line)
                result = stored_result(stored, self.settings.rules.game)
                self._series[result.players].add(stored["number"], result, self._offset)
                self._stale.add(result.players)
                self._latest.appendleft({key: stored[key] for key in ("players", "score", "winner", "number")})
                self._offset += len(line)
        changed = bool(self._stale)
        while self._stale:
            self._add_up(self._series[self._stale.pop()])
        return changed

    def to_json(self) -> dict[str, Any]:
        totals: dict[str, Counter[str]] = {}
        for (player, _), against_one in self._totals.items():
            totals.setdefault(player, Counter()).update(against_one)
        merits = {player: (total[self._key], total["difference"]) for player, total in totals.items()}
        players = sorted(sorted(totals), key=merits.__getitem__, reverse=True)
        ranks: dict[tuple[float, float], int] = {}
        standings = [
            {"rank": ranks.setdefault(merits[player], place), "player": player, **self._figures(totals[player])}
            for place, player in enumerate(players, 1)
        ]
        return {
            "played": sum(total["played"] for total in totals.values()) // 2,
            "total": len(self._series) * self.settings.matches,
            "ranked_by": self._key.replace("_", " ").capitalize(),
            "standings": standings,
            "table": cross_table(players, players, self._cells),
            "latest": list(self._latest),
        }

    def stored_match(self, player: str, opponent: str, number: int) -> dict[str, Any] | None:
        """A match's line of the log, or None if it has not been played."""
        series = self._series.get((player, opponent)) or self._series.get((opponent, player))
        if series is None or not 0 <= number < len(series) or not series.records["played"][number]:
            return None
        with self._log.open("rb") as log:
            log.seek(series.records["offset"][number])
            return json.loads(log.readline())

    @property
    def _log(self) -> Path:
        return self.folder / LOG_FILE

    def _add_up(self, series: Series) -> None:
        played: Any = series.records["played"]
        for seat, names in enumerate([series.names, series.names[::-1]]):
            side = series.side(seat, played)
            per_match = {self._key: getattr(side, self._key), "difference": side.net, "played": played}
            per_match |= {"won": side.won, "drawn": side.drawn, "forfeits": side.forfeited}
            self._totals[names] = Counter({key: values.sum().item() for key, values in per_match.items()})
            self._cells[names] = cell(mean_interval(side.net) if played.any() else None, len(series))

    def _figures(self, total: Counter[str]) -> dict[str, Any]:
        return {
            "total": format(total[self._key], ".1f" if self._key == "score" else ".0f"),
            **{key: total[key] for key in ("played", "won", "drawn", "forfeits")},
            "lost": total["played"] - total["won"] - total["drawn"],
            "difference": f"{total['difference']:+z.0f}",
        }


def _without_entrants(series: Series) -> Series:
    bare = copy.copy(series)
    del bare.entrants
    return bare
