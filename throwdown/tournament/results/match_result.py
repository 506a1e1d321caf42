"""How a match went."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from throwdown.engine.match import replay
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.support.numbers import plain_number

Moves = tuple[bytes, bytes]
"""Each player's moves, one byte a round."""
Rounds = tuple[tuple[int, ...], tuple[int, ...]]
"""Some rounds for each player, counted from 0."""


@dataclass(frozen=True, slots=True)
class MatchResult:
    """How one match went. Each pair is the first player's, then the second's."""

    players: tuple[str, str]
    """Their names."""
    rounds: int
    """How many were played."""
    score: tuple[float, float]
    """Each player's points."""
    wins: tuple[int, int]
    """The rounds that each won."""
    winner: int | None
    """0 or 1, or None if neither won."""
    faults: tuple[str | None, str | None]
    """For each player, why it forfeited, if it did."""
    seed: int
    """Give it to `play_match` to play this match again."""
    moves: Moves = field(default=(b"", b""), repr=False)
    """As the referee counted them."""
    invalid_moves: tuple[int, int] = (0, 0)
    """How often each player gave no valid move and played on."""
    sticks_as_water: tuple[int, int] = (0, 0)
    """How often each player's dynamite counted as a waterbomb, since it had none left."""
    invalid_rounds: Rounds = field(default=((), ()), repr=False)
    water_rounds: Rounds = field(default=((), ()), repr=False)
    """The rounds behind those two counts. They are known where `moves` are."""
    chosen: tuple[tuple[int, ...], ...] = field(default=(), repr=False)
    """Under noise, how often each player chose each move, whatever was then thrown."""
    seat: int = 0
    """Where the seats differ, the first player's: 1 or 2."""

    @property
    def draws(self) -> int:
        """The rounds that neither won."""
        return self.rounds - sum(self.wins)

    def to_json(self) -> dict[str, Any]:
        """The match as JSON. The two counts of rulings are left out where both players' are zero.

        If both players forfeited, the second one's forfeit is under `also` in the first one's.
        """
        counts = {"invalid_moves": self.invalid_moves, "sticks_as_water": self.sticks_as_water}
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
            **({"seat": self.seat} if self.seat else {}),
            **{key: list(pair) for key, pair in counts.items() if any(pair)},
        }

    def times_chosen(self, rules: Rules) -> Any:
        """By player and `move_names`. Results of format 3 lack this under noise, so expected slips are taken off."""
        game, counts = rules.from_seat(self.seat).game, []
        for side, names in enumerate((game.names, game.mirrored.names)):
            slips = rules.noise * self.rounds / len(names)
            own = (
                self.chosen[side]
                if self.chosen
                else [round(self.moves[side].count(move) - slips) for move in range(len(names))]
            )
            counts.append(
                own
                if game.is_symmetric
                else [own[names.index(name)] if name in names else 0 for name in rules.move_names]
            )
        return counts

    def replay(self, rules: Rules) -> Iterator[MatchState]:
        """The first player's state after each round: one object, updated in place."""
        return replay(rules.from_seat(self.seat), self.moves)


def describe_rulings(player: str, invalid_moves: int, sticks_as_water: int) -> list[str]:
    """A sentence for each of the counts that is not zero."""
    counts = {
        "gave no valid move": invalid_moves,
        "threw dynamite with none left, which counted as a waterbomb,": sticks_as_water,
    }
    return [f"{player} {what} in {count:,} round{'s' * (count > 1)}" for what, count in counts.items() if count]
