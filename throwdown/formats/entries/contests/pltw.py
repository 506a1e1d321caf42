"""Project Lead The Way's format: `move(my_history, their_history, my_score, their_score)` answers `"c"` or `"b"`."""

from throwdown.formats.entries.contests.python import PythonFormat, syntax_error, top_level_functions
from throwdown.formats.entries.contests.python2 import Python2Format, find_python2, suits_python2, without_python2
from throwdown.formats.entries.format import Format, Likeness
from throwdown.formats.entries.options import LoadOptions
from throwdown.formats.entries.source import Source


class _Pltw(Format):
    name = "pltw"
    moves = 2
    home_rules = "pltw"

    def likeness(self, source: Source) -> Likeness:
        parameters = dict(top_level_functions(source)).get("move", [])
        is_team = source.has(r"^(?:team_name|strategy_name)[ \t]*=")
        if parameters and (is_team or (len(parameters) == 4 and source.has(r"""["'][cb]["']|their_history"""))):
            return Likeness.CERTAIN
        return Likeness.LIKELY if is_team or len(parameters) == 4 else Likeness.NONE

    def author(self, source: Source) -> str:
        teams = source.find_all(r"""^team_name[ \t]*=[ \t]*u?(["'])(.+?)\1""")
        return source.author or (teams[-1][1][:100] if teams else "")


class _Python2Pltw(_Pltw, Python2Format):
    plays = "move, on Python 2"


class PltwFormat(_Pltw, PythonFormat):
    adapter = "pltw.PltwAdapter"

    def variant_for(self, source: Source, options: LoadOptions) -> Format:
        """Its referee ran Python 2, where `/` rounds down. So only a file that cannot run there gets Python 3."""
        on_python2 = syntax_error(source) or (options.python is None and suits_python2(source))
        return _Python2Pltw() if find_python2() and on_python2 else self

    def caveat(self) -> str:
        return without_python2(self.name)
