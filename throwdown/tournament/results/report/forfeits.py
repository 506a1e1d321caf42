"""Who forfeited, why, and in which matches."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np

from throwdown.tournament.results.series import Series

MOST_REASONS, MOST_LINKS = 10, 100


@dataclass
class ForfeitGroup:
    """One player's forfeits whose reasons begin with the same line."""

    reason: str
    """In full, for the first of them."""
    count: int = 0
    extra: int = 0
    """How many of them were among an evaluation's extra matches for exploitability."""
    links: list[tuple[str, int, str]] = field(default_factory=list)
    """For the first few: the opponent, the match's number from 1, and its place in the report."""


def group_forfeits(all_series: Sequence[Series], scored_matches: int) -> dict[str, list[ForfeitGroup]]:
    """By player. Past `MOST_REASONS`, the rest make one group."""
    groups: dict[str, dict[str, ForfeitGroup]] = defaultdict(dict)
    for series in all_series:
        for number, seat in np.argwhere(series.records["forfeited"]).tolist():
            reason, own = series.result(number).faults[seat] or "", groups[series.names[seat]]
            if len(own) >= MOST_REASONS and reason.partition("\n")[0] not in own:
                reason = "Other reasons, which each match shows"
            group = own.setdefault(reason.partition("\n")[0], ForfeitGroup(reason))
            group.count += 1
            group.extra += number >= scored_matches
            if len(group.links) < MOST_LINKS:
                group.links.append((series.names[1 - seat], number + 1, _link(series, number)))
    return {player: list(groups[player].values()) for player in sorted(groups)}


def _link(series: Series, number: int) -> str:
    # A browser reads half a surrogate pair as the replacement character.
    player, opponent = (name.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for name in series.names)
    return "#" + urlencode({"player": player, "opponent": opponent, "match": number + 1})
