"""Throwdown's own format: a Python file of `Player` subclasses."""

from dataclasses import replace

from throwdown.formats.entries.contests.python import PythonFormat, declared_classes, python_sources
from throwdown.formats.entries.contests.subclasses import Declaration, player_classes, public_first
from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import Launch, Likeness
from throwdown.formats.entries.hosts.adapter import Unpacked
from throwdown.formats.entries.hosts.modules import run_module
from throwdown.formats.entries.interpreters import OtherPython
from throwdown.formats.entries.source import Source
from throwdown.game.player import Forfeit, Player


class PlayerFormat(PythonFormat):
    name = "player"
    moves = 5
    plays_any_game = True
    hears_results = True
    has_details = False

    def likeness(self, source: Source) -> Likeness:
        declared = _declarations(source)
        chooses = any(each.chooses and each.bases for each in declared)
        if player_classes(declared, [], _roots(source)):
            return Likeness.CERTAIN if chooses and source.has(r"\bthrowdown\b") else Likeness.LIKELY
        # Its base class may be in a helper.
        if chooses and source.has(r"\bthrowdown\b|\bself\.match\b"):
            return Likeness.LIKELY
        return Likeness.POSSIBLE if any(each.bases for each in declared) else Likeness.NONE

    def classes(self, source: Source, entry_files: EntryFiles) -> list[str]:
        sources = python_sources(entry_files)
        imported = [declared for each in sources for declared in _declarations(each)]
        return public_first(player_classes(_declarations(source), imported, set().union(*map(_roots, sources))))

    def under(self, python: OtherPython, launch: Launch) -> Launch:
        return replace(super().under(python, launch), adapter="stand_in.StandInAdapter")

    def load(self, entry: Unpacked) -> Player:
        found = run_module(entry).get(entry.class_name)
        if not (isinstance(found, type) and issubclass(found, Player)):
            raise Forfeit(f"{entry.class_name} is not a subclass of throwdown.Player")
        return found()


def _declarations(source: Source) -> list[Declaration]:
    return declared_classes(source, "choose")


def _roots(source: Source) -> set[str]:
    """The names by which a file can know `Player` and Throwdown's subclasses of it."""
    own = {declared.name for declared in _declarations(source) if "Player" not in declared.base_names}
    aliases = source.find_all(r"\bPlayer[ \t]+as[ \t]+(\w+)")
    return {"Player", "AgentPlayer", "PolicyPlayer", *aliases} - own
