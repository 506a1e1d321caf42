"""The results of a round robin."""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from throwdown.tournament.results.match_result import MatchResult
from throwdown.tournament.results.pairing import Pairing, both_sides
from throwdown.tournament.results.results import Results
from throwdown.tournament.results.seed_folders import with_folders
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.standings import Standing, rank
from throwdown.tournament.results.statistics import Figures, as_json
from throwdown.tournament.results.storage.settings import Settings


@dataclass(repr=False)
class Tournament(Results):
    """A round robin's standings and matches, with the tables, plots and comparisons of `Results`."""

    settings: Settings
    ranking: str
    standings: list[Standing]
    """A row for each player, best first."""
    series: list[Series]
    self_play: list[Series] = field(default_factory=list)
    """Where both can gain, each player's matches against itself. They count in no standing."""

    def __post_init__(self) -> None:
        pairings, own = list(map(Pairing, self.series)), list(map(Pairing, self.self_play))
        super().__init__("tournament", self.settings.rules, pairings, self.ranking, own)

    @classmethod
    def of(cls, settings: Settings, all_series: Sequence[Series]) -> "Tournament":
        """From the series that have any match played."""
        begun = [series for series in all_series if series.records["played"].any()]
        contested = [series for series in begun if series.names[0] != series.names[1]]
        standings = rank(both_sides(map(Pairing, contested)), settings.ranking)
        return cls(settings, settings.ranking, standings, contested, begun[len(contested) :])

    def matches(self) -> Iterator[MatchResult]:
        """Every match, pairing by pairing, without its moves."""
        return itertools.chain.from_iterable(series.results() for series in self.series)

    def json_chunks(self) -> Iterator[str]:
        """The results as JSON, in pieces: there may be millions of matches."""
        standings = with_folders([each.to_json() for each in self.standings], map(as_json, self.figures()))
        fields: dict[str, Any] = {
            "rules": self.settings.rules.spec,
            "seed": self.settings.seed,
            "ranking": self.ranking,
            "standings": iter(standings),
            "cross_table": self.mean_utilities(each_seed=True),
            "matches": (match.to_json() for match in self.matches()),
        }
        return _json_chunks(fields)

    def _figures(self) -> list[Figures]:
        return [standing.figures() for standing in self.standings]


def _json_chunks(fields: dict[str, Any]) -> Iterator[str]:
    """A JSON object in pieces. A field that is an iterator becomes a list, one item a line."""
    for place, (key, value) in enumerate(fields.items()):
        yield f"{',' if place else '{'}\n  {json.dumps(key)}: "
        if isinstance(value, Iterator):
            yield "["
            for index, item in enumerate(value):
                yield f"{',' if index else ''}\n    {json.dumps(item)}"
            yield "\n  ]"
        else:
            yield json.dumps(value)
    yield "\n}\n"
