"""Who each new match is against."""

from collections.abc import Collection
from itertools import accumulate
from random import Random
from typing import Any, Protocol

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.roster import Players, resolve_weighted
from throwdown.support.errors import InputError


class Matchmaker(Protocol):
    def draw(self, rng: Random) -> Entrant:
        """The next opponent."""

    def report(self, opponent: Entrant, utility: float) -> None:
        """Hear the learner's utility in a finished match, in the table's scale."""

    def close(self) -> None:
        """Release whatever the opponents keep warm."""


class WeightedDraw:
    """Draws each opponent in proportion to its weight. In a plain list, all are as likely."""

    def __init__(self, opponents: Players, rules: Rules) -> None:
        self.league: Matchmaker | None = None
        """Another source of opponents, which gets `league_share` of the matches."""
        self.rules, self.league_share = rules, 0.0
        self.names_so_far: set[str] = set()
        self._open: list[Entrant] = []
        self.set_opponents(opponents)

    def set_opponents(self, opponents: Players, in_play: Collection[Entrant] = ()) -> None:
        """Of the earlier opponents, those that are not `in_play` are closed."""
        if not (weighted := resolve_weighted(opponents, self.rules)):
            raise InputError("an environment needs at least one opponent")
        self.opponents, self.entrants = opponents, [entrant for entrant, _ in weighted]
        self._running_totals = list(accumulate(weight for _, weight in weighted))
        self.names_so_far |= {entrant.name for entrant in self.entrants}
        needed = {id(entrant): entrant for entrant in (*in_play, *self.entrants)}
        for entrant in self._open:
            if id(entrant) not in needed:
                entrant.close()
        self._open = list(needed.values())

    def __getstate__(self) -> dict[str, Any]:
        """What was given may be a generator, or a model with open logs."""
        return vars(self) | {"opponents": self.entrants}

    def draw(self, rng: Random) -> Entrant:
        if self.league and rng.random() < self.league_share:
            return self.league.draw(rng)
        return rng.choices(self.entrants, cum_weights=self._running_totals)[0]

    def report(self, opponent: Entrant, utility: float) -> None:
        if self.league:
            self.league.report(opponent, utility)

    def close(self) -> None:
        for entrant in self._open:
            entrant.close()
