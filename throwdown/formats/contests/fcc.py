"""freeCodeCamp's format: `player(previous)` answers `"R"`, `"P"` or `"S"`."""

from collections.abc import Callable

from throwdown.formats.contests.python import PythonFormat, run_module, top_level_functions
from throwdown.formats.format import Likeness, Unpacked, as_classic, move_from_letter
from throwdown.formats.source import Source
from throwdown.game.moves import MOVES, Move, Outcome
from throwdown.game.player import Forfeit, Player


class FccFormat(PythonFormat):
    name = "fcc"

    def likeness(self, source: Source) -> Likeness:
        if "player" in dict(top_level_functions(source)):
            return Likeness.CERTAIN
        if source.has(r"^player[ \t]*=|^[ \t]+def[ \t]+player\s*\((?!\s*self\b)"):
            return Likeness.LIKELY
        # Not more, because every project's main.py imports `player` too.
        return Likeness.POSSIBLE if source.has(r"^from\b.*\bimport\b.*\bplayer\b") else Likeness.NONE

    def load(self, entry: Unpacked) -> Player:
        function = run_module(entry).get("player")
        if not callable(function):
            raise Forfeit("it defines no function named player")
        return FccPlayer(function)


class FccPlayer(Player):
    def __init__(self, function: Callable[[str], object]) -> None:
        self.function = function
        self.previous = ""

    def choose(self) -> Move:
        answer = self.function(self.previous)
        if answer is None and not self.previous:
            # freeCodeCamp's referee lets this pass, so real entries do it.
            return self.match.rng.choice(MOVES[:3])
        return move_from_letter(answer)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        self.previous = as_classic(you, them).letter
