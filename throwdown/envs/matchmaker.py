"""Who each new match is against."""

from random import Random
from typing import Protocol

from throwdown.game.entrant import Entrant
from throwdown.game.rules import Rules
from throwdown.roster import Players, resolve
from throwdown.support.errors import InputError


class Matchmaker(Protocol):
    def draw(self, rng: Random) -> Entrant:
        """The next opponent."""

    def report(self, opponent: Entrant, net: float) -> None:
        """Hear the point difference of a finished match."""

    def close(self) -> None:
        """Release whatever the opponents keep warm."""


class EvenDraw:
    """Every listed opponent is as likely as any other."""

    def __init__(self, opponents: Players, rules: Rules) -> None:
        self.entrants = resolve(opponents, rules)
        if not self.entrants:
            raise InputError("an environment needs at least one opponent")

    def draw(self, rng: Random) -> Entrant:
        return self.entrants[int(rng.random() * len(self.entrants))]

    def report(self, opponent: Entrant, net: float) -> None:
        pass

    def close(self) -> None:
        for entrant in self.entrants:
            entrant.close()
