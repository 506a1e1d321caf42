"""Softwire's format, in which p1 is this bot."""

from typing import Any

from throwdown.formats.export.adapters.agent_match import secret_seed
from throwdown.formats.export.adapters.match_tracker import MatchTracker


class SoftwireBot:
    def __init__(self) -> None:
        self.tracker = MatchTracker(secret_seed())

    def make_move(self, gamestate: Any) -> str:
        rounds = gamestate["rounds"] if isinstance(gamestate, dict) else gamestate
        return self.tracker.answer([(each["p1"], each["p2"]) for each in rounds])
