"""A match played one round at a time, for a person to watch or to take part in."""

from collections.abc import Callable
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
from throwdown.tournament.play.verdict import gains
from throwdown.tournament.results.match_result import MatchResult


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


class _AnnouncedSeat(Seat):
    """A seat that says when the match begins to wait for it."""

    announce: Callable[[], None]

    def choose(self) -> int:
        self.announce()
        return super().choose()

    def tell(self, mine: int, theirs: int) -> None:
        self.announce()
        super().tell(mine, theirs)


class LiveMatch:
    """A `Match` with names, forecasts and a verdict. A person takes the first seat if it is None.

    With the same seed it is the match that `run_match` plays.
    """

    def __init__(self, first: Entrant | None, second: Entrant, rules: Rules, seed: int) -> None:
        rules = rules.seatings[0]
        self._person, self._stack = _Person(), ExitStack()
        self._players: list[Player] = []
        self._match = Match(rules, seed)
        self.rules, self.seed, self.state = rules, seed, self._match.state
        self.has_person = first is None
        self.entrants = first or FactoryEntrant(lambda: self._person, "You"), second
        self.names = [entrant.name for entrant in told_apart(list(self.entrants))]
        self.awaited = int(self.has_person)
        """The side that was last asked for something, for another thread to see who is slow."""
        self.forecasts: list[Forecast | None] = [None, None]
        """Each seat's, for the last round played: never for one that is still to come."""
        self.rulings: list[str | None] = [None, None]
        """Why each side's last move was not the one that it chose: `invalid`, `overspent`, or for a person, `noise`."""

    def start(self) -> None:
        """Load the players, which may take a while."""
        self._match.seats = self._take_seat(0), self._take_seat(1)

    def close(self) -> None:
        self._stack.close()

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """What the person may throw."""
        spent = Move.DYNAMITE if self.rules.has_dynamite and not self.state.my_sticks else None
        return tuple(move for move in self.rules.game.moves if self.has_person and move != spent)

    @property
    def faults(self) -> list[str | None]:
        return self._match.faults

    @property
    def result(self) -> MatchResult | None:
        """None until the match is over."""
        if not self.state.over:
            return None
        state, outcome = self.state, referee.match_outcome(self.state)
        invalid, water = self._match.invalid_rounds, self._match.water_rounds
        no_winner = outcome == referee.DRAW or (state.i_forfeited and state.they_forfeited)
        return MatchResult(
            players=(self.names[0], self.names[1]),
            rounds=state.played,
            score=(state.my_score, state.their_score),
            wins=(state.my_wins, state.their_wins),
            winner=None if no_winner else int(outcome == referee.LOSE),
            faults=(self.faults[0], self.faults[1]),
            seed=self.seed,
            invalid_moves=(len(invalid[0]), len(invalid[1])),
            sticks_as_water=(len(water[0]), len(water[1])),
            seat=self.rules.seat,
        )

    @property
    def verdict(self) -> str:
        """Who won, or who gained what, in a sentence; empty until the match is over."""
        if (result := self.result) is None:
            return ""
        if not self.rules.is_zero_sum:
            return gains(self.names, result.score, 0 if any(result.faults) else result.rounds)
        if result.winner is None:
            return "Both forfeit." if self.state.i_forfeited else "The match is drawn."
        return "You win." if self.has_person and result.winner == 0 else f"{self.names[result.winner]} wins."

    def check_move(self, move: Move | None) -> None:
        """Refuse a round that cannot be played. `move` is the person's."""
        if self.state.over:
            raise InputError("the match is over")
        if self.has_person != (move is not None):
            raise InputError("this round needs your move" if self.has_person else "you are only watching")
        if move is not None and move >= self.rules.moves:
            raise InputError(f"these rules have no {move.name.lower()}")
        if move is not None and move not in self.legal_moves:
            raise InputError("you have no dynamite left")

    def play_round(self, move: Move | None = None) -> tuple[Move, Move] | None:
        """Both moves as the referee counted them, or None if there was a forfeit."""
        self.check_move(move)
        if move is not None:
            self._person.move = move
        moves = None
        if self._match.step():
            moves = self.rules.game.moves[self.state.my_last], self.rules.mirrored.game.moves[self.state.their_last]
            self.forecasts = list(map(_forecast, self.entrants, self._players))
            self.rulings = [self._ruling(0) if move in (None, moves[0]) else "noise", self._ruling(1)]
        if self.state.over:
            self.close()
        return moves

    def _ruling(self, side: int) -> str | None:
        rulings = {"invalid": self._match.invalid_rounds[side], "overspent": self._match.water_rounds[side]}
        return next((ruling for ruling, rounds in rulings.items() if rounds[-1:] == [self.state.played - 1]), None)

    def _take_seat(self, side: int) -> Seat:
        def announce() -> None:
            self.awaited = side

        announce()
        self._players.append(self._stack.enter_context(self.entrants[side].player()))
        rules = self.rules.mirrored if side else self.rules
        seat = _AnnouncedSeat(self._players[side], rules, self.names[1 - side], seat_seeds(self.seed)[side])
        seat.announce = announce
        return seat


def _forecast(entrant: Entrant, player: Any) -> Forecast | None:
    return Forecast(player.expected.tolist(), player.mix.tolist()) if entrant.format == "agent" else None
