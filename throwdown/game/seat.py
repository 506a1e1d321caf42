"""A player's place in a match: it keeps the view up to date, and turns the player's faults into rulings."""

import copy
import numbers
import reprlib
import traceback

from throwdown.game.moves import MOVES, Move, Outcome
from throwdown.game.player import Forfeit, InvalidMove, MatchView, Player
from throwdown.game.referee import DYNAMITE, FORFEIT, INVALID, settle
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError

# A bot that calls `sys.exit` loses its match like any other; only Ctrl-C gets through.
_FAULTS = (Exception, SystemExit)


class Seat:
    def __init__(self, player: Player, rules: Rules, opponent: str, seed: int) -> None:
        self.player = player
        self.fault = ""
        """Why the last thing handed in was not a legal move."""
        self._broken = False
        self._state = rules.new_state()
        self._mine: list[Move] = []
        self._theirs: list[Move] = []
        try:
            player.match = MatchView(copy.copy(rules), opponent, seed, self._state, self._mine, self._theirs)
            player.start()
        except _FAULTS as error:
            self._break(error)

    def choose(self) -> int:
        """What to hand the referee: a move, INVALID or FORFEIT."""
        if self._broken:
            return FORFEIT
        try:
            move = self.player.choose()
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
        if move == DYNAMITE and not self._state.my_sticks:
            self.fault = "threw dynamite with none left"
        return int(move)

    def tell(self, mine: int, theirs: int) -> None:
        """Report a round, with the moves as the referee counted them."""
        settle(self._state, mine, theirs)
        self._mine.append(MOVES[mine])
        self._theirs.append(MOVES[theirs])
        try:
            self.player.result(MOVES[mine], MOVES[theirs], Outcome(self._state.last_outcome))
        except _FAULTS as error:
            self._break(error)

    def rounds_told(self) -> list[tuple[int, int]]:
        return list(zip(self._mine, self._theirs, strict=True))

    def _break(self, error: BaseException) -> None:
        self._broken = True
        self.fault = describe_fault(error)


def describe_fault(error: BaseException) -> str:
    """One line that names the error, then the player's own part of the traceback."""
    if isinstance(error, Forfeit | InputError):
        return str(error)
    frames = traceback.format_tb(error.__traceback__)[1:][-10:]
    return f"{type(error).__name__}: {error}\n{''.join(frames)}".rstrip()
