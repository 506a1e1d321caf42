"""A match played one round at a time, for a person to watch or to take part in."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from throwdown.engine.match import Match, seat_seeds
from throwdown.engine.seat import Seat
from throwdown.game import referee
from throwdown.game.entrant import Entrant, FactoryEntrant
from throwdown.game.moves import Move
from throwdown.game.player import Player
from throwdown.game.rules import Rules
from throwdown.roster import told_apart
from throwdown.support.errors import InputError


@dataclass(frozen=True)
class Forecast:
    """What an agent thought before a round, as a probability for each move."""

    expected: list[float]
    """Its opponent's move."""
    mix: list[float]
    """Its own."""


class _Person(Player):
    move: Move

    def choose(self) -> Move:
        return self.move


class LiveMatch:
    """A `Match` with names, forecasts and a verdict. A person takes the first seat if it is None.

    With the same seed it is the match that `run_match` plays.
    """

    def __init__(self, first: Entrant | None, second: Entrant, rules: Rules, seed: int) -> None:
        self._person = _Person()
        self.has_person = first is None
        self.entrants = first or FactoryEntrant(lambda: self._person, "You"), second
        self.names = [entrant.name for entrant in told_apart(list(self.entrants))]
        self.forecasts: list[Forecast | None] = [None, None]
        """Each seat's, for the last round played: never for one that is still to come."""
        with ExitStack() as stack:
            self._players = [stack.enter_context(entrant.player()) for entrant in self.entrants]
            seats = [
                Seat(player, rules, name, seat_seed)
                for player, name, seat_seed in zip(self._players, self.names[::-1], seat_seeds(seed), strict=True)
            ]
            self.close = stack.pop_all().close
        self._match = Match(rules, seed, *seats)
        self.rules, self.seed, self.state = rules, seed, self._match.state

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """What the person may throw."""
        return self._person.match.legal_moves if self.has_person else ()

    @property
    def faults(self) -> list[str | None]:
        return self._match.faults

    @property
    def verdict(self) -> str:
        """How the match ended, in a sentence; empty until it has."""
        if not self.state.over:
            return ""
        if self.state.i_forfeited and self.state.they_forfeited:
            return "Both forfeit."
        outcome = referee.match_outcome(self.state)
        if outcome == referee.DRAW:
            return "The match is drawn."
        if outcome == referee.WIN and self.has_person:
            return "You win."
        return f"{self.names[outcome == referee.LOSE]} wins."

    def play_round(self, move: Move | None = None) -> tuple[Move, Move] | None:
        """Both moves as the referee counted them, or None if there was a forfeit. `move` is the person's."""
        self._take(move)
        moves = None
        if self._match.step():
            self.forecasts = list(map(_forecast, self.entrants, self._players))
            moves = self.rules.game.moves[self.state.my_last], self.rules.game.moves[self.state.their_last]
        if self.state.over:
            self.close()
        return moves

    def _take(self, move: Move | None) -> None:
        if self.state.over:
            raise InputError("the match is over")
        if self.has_person != (move is not None):
            raise InputError("this round needs your move" if self.has_person else "you are only watching")
        if move is None:
            return
        if move >= self.rules.moves:
            raise InputError(f"these rules have no {move.name.lower()}")
        if move not in self.legal_moves:
            raise InputError("you have no dynamite left")
        self._person.move = move


def _forecast(entrant: Entrant, player: Any) -> Forecast | None:
    return Forecast(player.expected.tolist(), player.mix.tolist()) if entrant.format == "agent" else None
