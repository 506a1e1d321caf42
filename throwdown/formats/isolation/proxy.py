"""The player that sits in for an entry in another process. `hosts/__init__.py` describes what they say."""

import contextlib
import json
import re
import time

from throwdown.formats.format import Format, as_classic, require_allowed
from throwdown.formats.isolation.process import SupervisedProcess
from throwdown.formats.options import LoadOptions
from throwdown.game.moves import MOVES, Move, Outcome
from throwdown.game.player import Forfeit, InvalidMove, Player

# Between its channel closing and its supervisor learning why.
_DYING_SECONDS = 2


class Proxy(Player):
    """Each round goes out as soon as it is scored, so entries think at the same time as each other."""

    def __init__(self, process: SupervisedProcess, format: Format, options: LoadOptions) -> None:
        self.process, self.format, self.options = process, format, options
        self.seconds_left = options.match_seconds
        self.loaded = False

    def start(self) -> None:
        opponent = re.sub(r"[\x00-\x1f]", " ", self.match.opponent[:200])
        # Letters beyond the game's are known too, so that dynamite under classic rules gets a helpful reason.
        game = self.match.rules.game
        moves = MOVES if game.has_classic_moves else game.moves
        self._moves = {move.letter.encode(): move for move in moves}
        self._rounds = [[f"{mine.letter}{theirs.letter}\n".encode() for theirs in moves] for mine in moves]
        rules = json.dumps(self.match.rules.to_json())
        self.process.send(f"{self.match.seed}\t{rules}\t{opponent}\n".encode(errors="replace"))
        self.process.send(b"go\n")

    def choose(self) -> Move:
        self._await_loading()
        began = time.monotonic()
        if self.seconds_left < self.options.move_seconds:
            line = self._receive(self.seconds_left, self.options.match_seconds, "a match")
        else:
            line = self._receive(self.options.move_seconds, self.options.move_seconds, "a move")
        self.seconds_left -= time.monotonic() - began
        if line not in self._moves:
            raise InvalidMove(self._text(line.removeprefix(b"?"))[:200])
        return require_allowed(self._moves[line], self.match.rules)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        line = self._rounds[you][as_classic(you, them) if self.format.moves == 3 else them]
        match, rules = self.match, self.match.rules
        if match.round < rules.rounds and not 0 < rules.target <= max(match.my_score, match.their_score):
            self.process.send(line)
        elif self.format.hears_results:
            self.process.send(line[:2] + b".\n")
            with contextlib.suppress(TimeoutError, EOFError):
                self.process.receive(self.options.move_seconds)

    def details(self) -> dict[str, str]:
        """What the entry says of itself, if its format has a way to. Ask only after a `choose`."""
        self.process.send(b"who\n")
        fields = self._text(self._receive(self.options.move_seconds, self.options.move_seconds, "a move"))
        return dict(field.partition("=")[::2] for field in fields.split("\t") if field)

    def _await_loading(self) -> None:
        if not self.loaded:
            self._receive(self.options.load_seconds, self.options.load_seconds, "loading")
            self.loaded = True

    def _receive(self, seconds: float, limit: float, what: str) -> bytes:
        try:
            line = self.process.receive(seconds)
        except TimeoutError:
            reason = self.process.stop().explain(f"timed out: it took more than the {limit:g} s limit for {what}")
        except EOFError:
            reason = self.process.stop(_DYING_SECONDS).explain("it broke its channel to the referee")
        else:
            if not line.startswith(b"!"):
                return line
            reason = self._text(line[1:]).replace("\r", "\n")
        caveat = self.format.caveat()
        raise Forfeit(self.process.without_scratch(reason) + (f"\nNote: {caveat}" if caveat else ""))

    @staticmethod
    def _text(line: bytes) -> str:
        return line.decode(errors="replace")
