"""A `Player` as a match sees it: the seat keeps the view up to date, and turns the player's faults into rulings."""

import numbers
import reprlib
from dataclasses import replace

from throwdown.game.moves import Move, Outcome
from throwdown.game.player import InvalidMove, MatchView, Player, describe_fault
from throwdown.game.referee import DYNAMITE, FORFEIT, INVALID, settle
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError

# A bot that calls `sys.exit` loses its match like any other; only Ctrl-C gets through.
_FAULTS = (Exception, SystemExit)
# Calling the enum is five times slower.
_OUTCOMES = {int(outcome): outcome for outcome in Outcome}


class RefereeError(InputError):
    """The referee or its machine failed. No player is to blame, so the match has no result."""


class Passed(Exception):
    """Raised in `choose` for a bot that gave no move, where its own contest lets that round go unscored."""


class Seat:
    def __init__(self, player: Player, rules: Rules, opponent: str, seed: int) -> None:
        self.player = player
        self.fault = ""
        """Why the last thing handed in was not a legal move."""
        self.passed = False
        """Whether it gave no move this round. `Match` then draws the round; elsewhere a random move stands in."""
        self._broken = False
        self._state, self._moves = rules.new_state(), rules.game.moves
        self._their_moves = rules.game.mirrored.moves
        self._mine: list[Move] = []
        self._theirs: list[Move] = []
        try:
            player.match = MatchView(replace(rules), opponent, seed, self._state, self._mine, self._theirs)
            player.start()
        except _FAULTS as error:
            self._break(error)

    def choose(self) -> int:
        """What to hand the referee: a move, INVALID or FORFEIT."""
        self.passed = False
        if self._broken:
            return FORFEIT
        try:
            move = self.player.choose()
        except Passed:
            self.passed = True
            return self.player.match.rng.randrange(3)
        except InvalidMove as error:
            self.fault = f"invalid move: {error}"
            return INVALID
        except _FAULTS as error:
            self._break(error)
            return FORFEIT
        whole = type(move) is Move or (isinstance(move, numbers.Integral) and not isinstance(move, bool))
        if not whole or not 0 <= move < self._state.moves:
            self.fault = f"invalid move: {reprlib.repr(move)}"
            return INVALID
        if move == DYNAMITE and not self._state.my_sticks and self._state.has_dynamite:
            self.fault = "threw dynamite with none left"
        return int(move)

    def tell(self, mine: int, theirs: int) -> None:
        """Report a round, with the moves as the referee counted them."""
        settle(self._state, mine, theirs)
        self._mine.append(self._moves[mine])
        self._theirs.append(self._their_moves[theirs])
        try:
            self.player.result(self._moves[mine], self._their_moves[theirs], _OUTCOMES[self._state.last_outcome])
        except _FAULTS as error:
            self._break(error)

    def rounds_told(self) -> list[tuple[int, int]]:
        return list(zip(self._mine, self._theirs, strict=True))

    def _break(self, error: BaseException) -> None:
        if isinstance(error, RefereeError):
            raise error
        self._broken = True
        self.fault = describe_fault(error)
