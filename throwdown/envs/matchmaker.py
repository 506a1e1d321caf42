"""Who each new match is against."""

from collections.abc import Collection
from itertools import accumulate
from random import Random
from typing import Any, Protocol

from throwdown.game.draws import RulesDraw, RulesSource
from throwdown.game.entrant import Entrant
from throwdown.roster import Players, as_list, resolve_weighted
from throwdown.support.errors import InputError


class Matchmaker(Protocol):
    def draw(self, rng: Random, source: int) -> Entrant:
        """The next opponent, for rules from that source of the `RulesDraw`."""

    def report(self, opponent: Entrant, utility: float) -> None:
        """Hear the learner's utility in a finished match, in the table's scale."""

    def close(self) -> None:
        """Release whatever the opponents keep warm."""


def resolve_for_draw(players: Players, draw: RulesDraw, options: Any = None) -> list[tuple[Entrant, float]]:
    """The opponents, with their weights, that these stand for under any of the rules."""
    found: dict[str, tuple[Entrant, float]] = {}
    refusals, players = [], as_list(players)
    for source in draw.sources:
        try:
            weighted = resolve_weighted(players, source.example.mirrored, options)
        except InputError as refusal:
            refusals.append(refusal)
        else:
            found |= {entrant.name: (entrant, weight) for entrant, weight in weighted if entrant.name not in found}
    if len(refusals) == len(draw.sources):
        raise refusals[0]
    return list(found.values())


def can_oppose(entrant: Entrant, source: RulesSource) -> bool:
    try:
        entrant.check_rules(source.example.mirrored)
    except InputError:
        return False
    return True


class WeightedDraw:
    """Draws each opponent in proportion to its weight. In a plain list, all are as likely."""

    def __init__(self, opponents: Players, rules: RulesDraw) -> None:
        self.league: Matchmaker | None = None
        """Another source of opponents, which gets `league_share` of the matches."""
        self.rules, self.league_share = rules, 0.0
        self.names_so_far: set[str] = set()
        self._open: list[Entrant] = []
        self.set_opponents(opponents)

    def set_opponents(self, opponents: Players, in_play: Collection[Entrant] = ()) -> None:
        """Of the earlier opponents, those that are not `in_play` are closed."""
        if not (weighted := resolve_for_draw(opponents, self.rules)):
            raise InputError("an environment needs at least one opponent")
        totals = []
        for source in self.rules.sources:
            totals.append(list(accumulate(weight * can_oppose(entrant, source) for entrant, weight in weighted)))
            if not totals[-1][-1]:
                weighted[0][0].check_rules(source.example.mirrored)
        self.opponents, self.entrants, self._running_totals = opponents, [entrant for entrant, _ in weighted], totals
        self.names_so_far |= {entrant.name for entrant in self.entrants}
        needed = {id(entrant): entrant for entrant in (*in_play, *self.entrants)}
        for entrant in self._open:
            if id(entrant) not in needed:
                entrant.close()
        self._open = list(needed.values())

    def __getstate__(self) -> dict[str, Any]:
        """What was given may be a generator, or a model with open logs."""
        return vars(self) | {"opponents": self.entrants}

    def draw(self, rng: Random, source: int) -> Entrant:
        if self.league and rng.random() < self.league_share:
            return self.league.draw(rng, source)
        return rng.choices(self.entrants, cum_weights=self._running_totals[source])[0]

    def report(self, opponent: Entrant, utility: float) -> None:
        if self.league:
            self.league.report(opponent, utility)

    def close(self) -> None:
        for entrant in self._open:
            entrant.close()
