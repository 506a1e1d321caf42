"""freeCodeCamp's format: `player(previous)` answers `"R"`, `"P"` or `"S"`."""

from throwdown.formats.entries.contests.python import PythonFormat, top_level_functions
from throwdown.formats.entries.format import Likeness
from throwdown.formats.entries.source import Source


class FccFormat(PythonFormat):
    name = "fcc"
    adapter = "fcc.FccAdapter"

    def likeness(self, source: Source) -> Likeness:
        if "player" in dict(top_level_functions(source)):
            return Likeness.CERTAIN
        if source.has(r"^player[ \t]*=|^[ \t]+def[ \t]+player\s*\((?!\s*self\b)"):
            return Likeness.LIKELY
        # Not more, because every project's main.py imports `player` too.
        return Likeness.POSSIBLE if source.has(r"^from\b.*\bimport\b.*\bplayer\b") else Likeness.NONE
