"""Calling a freeCodeCamp entry."""

from __future__ import annotations

from throwdown.formats.entries.hosts.adapter import PASS, Adapter, Unpacked, Unplayable, letter_among
from throwdown.formats.entries.hosts.modules import run_module


class FccAdapter(Adapter):
    plays = "player"

    def __init__(self, entry: Unpacked) -> None:
        super().__init__(entry)
        function = run_module(entry).get("player")
        if not callable(function):
            raise Unplayable("it defines no function named player")
        self.function, self.previous, self.letters = function, "", entry.letters("RPS")

    def choose(self) -> str:
        answer = self.function(self.previous)
        # freeCodeCamp's referee leaves such a round unscored, so real entries do it.
        if answer is None or (isinstance(answer, str) and not answer):
            return PASS
        return letter_among(self.letters, answer)

    def hear(self, mine: str, theirs: str, scores: str) -> None:
        self.previous = theirs
