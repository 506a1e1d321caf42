"""How a match went."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from throwdown.engine.match import replay
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules


@dataclass(frozen=True, slots=True)
class MatchResult:
    players: tuple[str, str]
    rounds: int
    score: tuple[float, float]
    wins: tuple[int, int]
    winner: int | None
    faults: tuple[str | None, str | None]
    """For each player, why it forfeited, if it did."""
    seed: int
    moves: tuple[bytes, bytes] = (b"", b"")
    """Each player's moves as the referee counted them, one byte a round."""

    @property
    def draws(self) -> int:
        return self.rounds - sum(self.wins)

    def to_json(self) -> dict[str, Any]:
        """If both players forfeited, the second one's forfeit is under `also` in the first one's."""
        forfeit: dict[str, Any] | None = None
        for seat in (1, 0):
            if (reason := self.faults[seat]) is not None:
                also = {"also": forfeit} if forfeit else {}
                forfeit = {"player": seat, "round": self.rounds + 1, "reason": reason, **also}
        return {
            "players": list(self.players),
            "rounds": self.rounds,
            "score": [plain_number(points) for points in self.score],
            "wins": list(self.wins),
            "draws": self.draws,
            "winner": self.winner,
            "forfeit": forfeit,
            "seed": self.seed,
        }

    def replay(self, rules: Rules) -> Iterator[MatchState]:
        """The first player's state after each round: one object, updated in place."""
        return replay(rules, self.moves)


def plain_number(value: float) -> float:
    """334 for 334.0."""
    return int(value) if value % 1 == 0 else value
