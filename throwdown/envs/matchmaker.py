"""Who each new match is against."""

from itertools import accumulate
from random import Random
from typing import Protocol

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.roster import Players, resolve_weighted
from throwdown.support.errors import InputError


class Matchmaker(Protocol):
    def draw(self, rng: Random) -> Entrant:
        """The next opponent."""

    def report(self, opponent: Entrant, net: float) -> None:
        """Hear the point difference of a finished match."""

    def close(self) -> None:
        """Release whatever the opponents keep warm."""


class WeightedDraw:
    """Draws each opponent in proportion to its weight. In a plain list, all are as likely."""

    def __init__(self, opponents: Players, rules: Rules) -> None:
        weighted = resolve_weighted(opponents, rules)
        if not weighted:
            raise InputError("an environment needs at least one opponent")
        self.entrants = [entrant for entrant, _ in weighted]
        self._running_totals = list(accumulate(weight for _, weight in weighted))

    def draw(self, rng: Random) -> Entrant:
        return rng.choices(self.entrants, cum_weights=self._running_totals)[0]

    def report(self, opponent: Entrant, net: float) -> None:
        pass

    def close(self) -> None:
        for entrant in self.entrants:
            entrant.close()
