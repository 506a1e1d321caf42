"""A finished round robin."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from throwdown.tournament.result import MatchResult
from throwdown.tournament.series import Series
from throwdown.tournament.standings import Standing
from throwdown.tournament.store import Settings


@dataclass(frozen=True)
class Tournament:
    settings: Settings
    ranking: str
    standings: list[Standing]
    series: list[Series]

    def matches(self) -> Iterator[MatchResult]:
        """Every match, pairing by pairing, without its moves."""
        return itertools.chain.from_iterable(series.results() for series in self.series)

    def json_chunks(self) -> Iterator[str]:
        """The results as JSON, in pieces: there may be millions of matches."""
        fields: dict[str, Any] = {
            "rules": self.settings.rules.spec,
            "seed": self.settings.seed,
            "ranking": self.ranking,
            "standings": (standing.to_json() for standing in self.standings),
            "cross_table": {
                standing.player: {opponent: net.value for opponent, net in standing.nets.items()}
                for standing in self.standings
            },
            "matches": (match.to_json() for match in self.matches()),
        }
        return _json_chunks(fields)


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
