"""The engine's scoring as a lookup table, so that a page can replay stored moves and score nothing itself."""

import numpy as np

from throwdown.engine.match import replay
from throwdown.game.rules import Rules

COMMON_POTS = 16
MAX_ENTRIES = 200_000


class RoundTable:
    """What a round does depends only on its pot and its two moves, so a few entries serve any number of matches."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._draws = np.equal(rules.game.payoffs, np.transpose(rules.game.mirrored.payoffs))
        self._seen: set[int] = set()
        self.entries: dict[str, list[float]] = {}
        """The outcome, the next pot, both sides' points, then their sticks used.

        A key is the pot, the letters, and where the seats differ, the first player's: `3RP`, `1HT2`.
        """

    def add_common_rounds(self) -> None:
        """Every pair of moves, for each pot up to `COMMON_POTS`."""
        for draws in range(COMMON_POTS if self._rules.pot else 1):
            for rules in self._rules.seatings:
                for first, second in np.ndindex(rules.moves, rules.mirrored.moves):
                    self.add_match((bytes([0] * draws + [first]), bytes([0] * draws + [second])), rules.seat)

    def add_rare_rounds(self, moves: tuple[bytes, bytes]) -> None:
        """Add a match only if its pot outgrows the common ones."""
        first, second = (np.frombuffer(side, np.uint8) for side in moves)
        if b"\1" * COMMON_POTS in self._draws[first, second].tobytes() and hash(moves) not in self._seen:
            self._seen.add(hash(moves))
            self.add_match(moves)

    def add_match(self, moves: tuple[bytes, bytes], seat: int = 0) -> None:
        rules = self._rules.from_seat(seat)
        letters, their_letters, opening = rules.game.letters, rules.game.mirrored.letters, rules.new_state()
        pot, scores, sticks = opening.pot, (0.0, 0.0), (opening.my_sticks, opening.their_sticks)
        for state in replay(rules, moves):
            key = f"{pot}{letters[state.my_last]}{their_letters[state.their_last]}{seat or ''}"
            if key not in self.entries:
                if len(self.entries) >= MAX_ENTRIES:
                    return
                points = state.my_score - scores[0], state.their_score - scores[1]
                used = sticks[0] - state.my_sticks, sticks[1] - state.their_sticks
                self.entries[key] = [state.last_outcome, state.pot, *points, *used]
            pot, scores, sticks = state.pot, (state.my_score, state.their_score), (state.my_sticks, state.their_sticks)
