"""Calling a Project Lead The Way entry on Python 3."""

from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, Unplayable
from throwdown.formats.entries.hosts.languages.python2 import Team
from throwdown.formats.entries.hosts.modules import run_module


class PltwAdapter(Team, Adapter):
    plays = "move"

    def __init__(self, entry: Unpacked) -> None:
        names = run_module(entry)
        if not callable(names.get("move")):
            raise Unplayable("it defines no function named move")
        super().__init__(names, entry.setup)
