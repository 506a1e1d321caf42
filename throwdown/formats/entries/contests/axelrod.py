"""The Axelrod library's format: subclasses of `axelrod.Player`, whose `strategy` answers C or D."""

import re
from dataclasses import replace

from throwdown.formats.entries.contests.python import PythonFormat, declared_classes, python_sources
from throwdown.formats.entries.contests.subclasses import Declaration, player_classes, public_first
from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import Likeness
from throwdown.formats.entries.source import Source

# Stands for any base class from the library. No class in a file can have this name.
_ANY_STRATEGY = "<axelrod>"
_NOT_A_STRATEGY = re.compile(r"(Game|Match|Tournament|History|Process|ResultSet|Plot|Fingerprint|Cache|Generator)$")


class AxelrodFormat(PythonFormat):
    name = "axelrod"
    adapter = "axelrod.AxelrodAdapter"
    moves = 2
    home_rules = "dilemma"
    has_details = False

    def likeness(self, source: Source) -> Likeness:
        declared = _declarations(source)
        if player_classes(declared, [], {_ANY_STRATEGY}):
            return Likeness.CERTAIN
        # Its base class may be in a helper.
        has_strategy = any(each.chooses and each.bases for each in declared)
        return Likeness.LIKELY if has_strategy and source.has(r"\baxelrod\b|\bopponent\.history\b") else Likeness.NONE

    def classes(self, source: Source, entry_files: EntryFiles) -> list[str]:
        imported = [declared for each in python_sources(entry_files) for declared in _declarations(each)]
        return public_first(player_classes(_declarations(source), imported, {_ANY_STRATEGY}))


def _declarations(source: Source) -> list[Declaration]:
    """The file's classes, with `_ANY_STRATEGY` for each base that is one of the library's players."""
    modules = source.find_all(r"\baxelrod[\w.]*[ \t]+as[ \t]+(\w+)")
    imports = " ".join(source.find_all(r"\bfrom[ \t]+axelrod[\w.]*[ \t]+import[ \t]*(\([^)]*|.+)"))
    from_library = {"axelrod", *modules, *re.findall(r"\w+", imports)}
    declared = declared_classes(source, "strategy")
    if "*" in imports:
        from_library |= {base for each in declared for base in each.bases} - {"object", *(e.name for e in declared)}

    def plain(base: str) -> str:
        is_strategy = base.partition(".")[0] in from_library and not _NOT_A_STRATEGY.search(base)
        return _ANY_STRATEGY if is_strategy else base

    return [replace(each, bases=tuple(map(plain, each.bases))) for each in declared]
