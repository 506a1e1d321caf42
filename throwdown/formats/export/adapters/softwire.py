"""Softwire's format, in which p1 is this bot."""

from typing import Any

from throwdown.formats.export.adapters.contestant import secret_seed
from throwdown.formats.export.adapters.historian import Historian


class ExportedAgent:
    def __init__(self) -> None:
        self.historian = Historian(secret_seed())

    def make_move(self, gamestate: Any) -> str:
        rounds = gamestate["rounds"] if isinstance(gamestate, dict) else gamestate
        return self.historian.answer([(each["p1"], each["p2"]) for each in rounds])
