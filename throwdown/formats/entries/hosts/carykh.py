"""Calling an entry of Cary Huang's contest."""

from __future__ import annotations

from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, Unplayable, invalid
from throwdown.formats.entries.hosts.modules import run_module

DEFECTING_WORDS = ("defect", "tell truth")


class CarykhAdapter(Adapter):
    plays = "strategy"

    def __init__(self, entry: Unpacked) -> None:
        import numpy as np

        super().__init__(entry)
        function = run_module(entry).get("strategy")
        if not callable(function):
            raise Unplayable("it defines no function named strategy")
        game = entry.setup["game"]
        # The letter of defecting, then that of cooperating.
        self.letters = game["letters"][:: 1 if game["cooperative_move"] else -1]
        self.function, self.memory = function, None
        self.history, self.played = np.zeros((2, entry.setup["rules"]["rounds"]), int), 0

    def choose(self) -> str:
        answer = self.function(self.history[:, : self.played].copy(), self.memory)
        try:
            move, self.memory = answer
            cooperates = move not in DEFECTING_WORDS if isinstance(move, str) else bool(move)
        except (TypeError, ValueError):
            return f"{invalid(answer)}, which is not (move, memory)"
        if isinstance(move, str) and cooperates and move.lower().startswith(("d", "tell", "0")):
            self.warnings["word"] = f'{move[:40]!r} cooperates, as does any string but "defect" and "tell truth"'
        return self.letters[cooperates]

    def hear(self, mine: str, theirs: str, scores: str) -> None:
        self.history[:, self.played] = self.letters.index(mine), self.letters.index(theirs)
        self.played += 1
