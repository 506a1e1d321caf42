"""The matches that one policy is playing, which take their moves from one call."""

from typing import Any

import numpy as np

from throwdown.compiled.records import Longs
from throwdown.game.player import InvalidMove
from throwdown.support.errors import InputError


class PolicyGroup:
    def __init__(self, name: str, seats: Any, count: int) -> None:
        """`seats` come from the entrant. They watch all `count` matches, and choose in any rows."""
        self._name, self._seats = name, seats
        self._playing, self.rows = np.zeros(count, bool), np.zeros(0, np.int64)

    def set_playing(self, index: int, playing: bool) -> None:
        self._playing[index] = playing
        self.rows = self._playing.nonzero()[0]

    def choose(self, rows: Longs) -> Longs:
        try:
            return self._seats.choose(rows)
        except (InputError, InvalidMove) as error:
            raise InputError(f'the opponent "{self._name}" cannot play: {error}') from error
