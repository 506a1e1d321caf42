"""Cary Huang's format: `strategy(history, memory)` answers `(move, memory)`, with 1 to cooperate."""

from throwdown.formats.entries.contests.python import PythonFormat, top_level_functions
from throwdown.formats.entries.format import Likeness
from throwdown.formats.entries.source import Source


class CarykhFormat(PythonFormat):
    name = "carykh"
    moves = 2
    home_rules = "carykh"
    adapter = "carykh.CarykhAdapter"

    def likeness(self, source: Source) -> Likeness:
        parameters = dict(top_level_functions(source)).get("strategy", [])
        if len(parameters) < 2 or parameters[0] == "self":
            return Likeness.LIKELY if source.has(r"^strategy[ \t]*=") and source.has(r"\bmemory\b") else Likeness.NONE
        is_usual = "hist" in parameters[0].lower() or "mem" in parameters[1].lower()
        if is_usual or source.has(rf"\b{parameters[0]}(?:\.shape|\[[01], *-1)"):
            return Likeness.CERTAIN
        return Likeness.LIKELY if len(parameters) == 2 else Likeness.NONE
