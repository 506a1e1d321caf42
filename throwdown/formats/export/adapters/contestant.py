"""The agent in one match of someone else's contest."""

import os
from typing import Any

import numpy as np

from throwdown.agents.decision import AgentState, decide
from throwdown.engine.chance import weighted
from throwdown.formats.export.adapters.cargo import OPENING
from throwdown.formats.export.adapters.unpacking import unpacked_settings
from throwdown.game.referee import MatchState, losing_move, settle

LETTERS = "RPSDW"
MOVE_OF_LETTER = {letter: move for move, letter in enumerate(LETTERS)}


def secret_seed() -> int:
    """From the system, because a host or a rival can seed the global generators."""
    return int.from_bytes(os.urandom(8), "little")


class Contestant:
    def __init__(self, seed: int, **rules: Any) -> None:
        self.settings, self.memory, self.match = unpacked_settings(), AgentState(), MatchState()
        vars(self.match).update(OPENING, **rules)
        self.match.random_state = np.uint64(seed)
        self.history: list[tuple[int, int]] = []
        self.chosen = 0
        self._has_thought = False

    @property
    def mix(self) -> Any:
        """The mixed strategy that the latest move was drawn from."""
        return self.memory.activations.mix[: self.match.moves]

    def choose(self) -> int:
        self._decide()
        self.chosen = weighted(self.match, self.mix)
        return self.chosen

    def tell(self, mine: int, theirs: int) -> None:
        """Take in a round. What is not a move of this game counts as one that lost."""
        self._decide()
        self.history.append((mine, theirs))
        moves = range(self.match.moves)
        mine = mine if mine in moves else self.chosen
        settle(self.match, mine, theirs if theirs in moves else losing_move(self.match, mine))
        # In a match that runs on, every round is played as the last, so the guard's allowance stops growing.
        self.match.rounds = max(self.match.rounds, self.match.played + 1)
        self._has_thought = False

    def _decide(self) -> None:
        if not self._has_thought:
            decide(self.settings, self.memory, self.match)
            self._has_thought = True
