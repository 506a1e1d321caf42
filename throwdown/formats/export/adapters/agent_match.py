"""The agent in one match, for the formats that run in Python."""

import os
from typing import Any

import numpy as np

from throwdown.formats.export.adapters.agent_seat import AgentSeat, choose_move, tell_round
from throwdown.formats.export.adapters.data import OPENING
from throwdown.formats.export.adapters.unpacking import unpacked_settings
from throwdown.game.referee import INVALID

LETTERS = "RPSDW"
MOVE_OF_LETTER = {letter: move for move, letter in enumerate(LETTERS)}


def secret_seed() -> int:
    """From the system, because a host or a rival can seed the global generators."""
    return int.from_bytes(os.urandom(8), "little")


class AgentMatch:
    def __init__(self, seed: int, **rules: Any) -> None:
        self.settings, self.seat = unpacked_settings(), AgentSeat()
        vars(self.seat.match).update(OPENING, **rules)
        self.seat.match.random_state = np.uint64(seed)
        self.history: list[tuple[int, int]] = []

    @property
    def mix(self) -> Any:
        """The mixed strategy that the latest move was drawn from."""
        return self.seat.memory.activations.mix[: self.seat.match.moves]

    def choose(self) -> int:
        return choose_move(self.settings, self.seat)

    def tell(self, mine: Any, theirs: Any) -> None:
        """Take in a round, whatever the referee gave as its moves."""
        self.history.append((mine, theirs))
        moves = range(self.seat.match.moves)
        tell_round(self.settings, self.seat, *(int(move) if move in moves else INVALID for move in (mine, theirs)))
