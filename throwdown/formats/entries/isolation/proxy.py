"""The player that stands for an entry in another process. `hosts/__init__.py` describes what they say."""

import contextlib
import json
import re
from collections.abc import Callable

from throwdown.formats.entries.advice import advice_for
from throwdown.formats.entries.clock import Clock, OutOfTime, wait_for
from throwdown.formats.entries.contests.python import PythonFormat
from throwdown.formats.entries.format import Format, declared_moves
from throwdown.formats.entries.interpreters import OtherPython
from throwdown.formats.entries.isolation.process import SupervisedProcess
from throwdown.formats.entries.options import LoadOptions
from throwdown.formats.entries.protocol import Letters, match_setup, spell_scores
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Forfeit, Player

# Between its channel closing and its supervisor learning why.
_DYING_SECONDS = 2


class Proxy(Player):
    """The entry hears nothing until its move is wanted, so it never thinks on its opponent's time or core."""

    def __init__(
        self,
        process: SupervisedProcess,
        format: Format,
        options: LoadOptions,
        declared_moves: tuple[str, ...],
        python: OtherPython | None,
    ) -> None:
        self.process, self.format, self.options = process, format, options
        self.plays = ""
        """The function or class that its host chose, if there was a choice."""
        self._declared_moves, self._python = declared_moves, python
        self._sends_scores = python is not None and format.hears_results
        self._clock, self._unsent = Clock(options), "go"

    def start(self) -> None:
        rules = self.match.rules
        self._letters = Letters(self.format, rules, self._declared_moves == declared_moves(rules))
        opponent = re.sub(r"[\x00-\x1f]", " ", self.match.opponent[:200])
        opening = f"{self.match.seed}\t{json.dumps(match_setup(self.match, self.format))}\t{opponent}"
        self.plays = self._ask(opening, self._clock.await_loading).partition("\t")[2]

    def choose(self) -> Move:
        return self._letters.read(self._ask(self._unsent, self._clock.await_move))

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        match, rules = self.match, self.match.rules
        letters = self._letters.spell(you, them)
        scores = f"\t{spell_scores(match)}" if self._sends_scores else ""
        if match.round < rules.rounds and not 0 < rules.target <= max(match.my_score, match.their_score):
            self._unsent = letters + scores
        elif self.format.hears_results:
            self.process.send(f"{letters}.{scores}")
            with contextlib.suppress(EOFError):
                if wait_for(self.process.has_line, self.options.move_seconds) is not None:
                    self.process.take_line()

    def details(self) -> dict[str, str]:
        """What the entry or its host says of it, if its format has a way to. Ask only after a `choose`."""
        fields = self._ask("who", self._clock.await_move) if self.format.has_details else ""
        return dict(field.partition("=")[::2] for field in fields.split("\t") if field)

    def _ask(self, question: str, wait: Callable[[Callable[[float], bool]], None]) -> str:
        self.process.send(question)
        try:
            wait(self.process.has_line)
        except OutOfTime as limit:
            reason = self.process.stop().explain(f"timed out: it took more than {limit}")
        except EOFError:
            reason = self.process.stop(_DYING_SECONDS).explain("it broke its channel to the referee")
        else:
            line = self.process.take_line()
            if not line.startswith("!"):
                return line
            reason = line[1:].replace("\r", "\n")
            reason += advice_for(reason, self._python) if isinstance(self.format, PythonFormat) else ""
        self.process.require_sound_machine(reason)
        caveat = self.format.caveat()
        raise Forfeit(self.process.without_scratch(reason) + (f"\nNote: {caveat}" if caveat else ""))
