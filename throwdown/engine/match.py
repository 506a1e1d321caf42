"""The match engine: everything that plays from Python steps its rounds here."""

from collections.abc import Iterator
from typing import Protocol

from throwdown.game import referee
from throwdown.game.referee import NO_MOVE, MatchState
from throwdown.game.rules import Rules
from throwdown.support.seeds import derive_seed


class AnySeat(Protocol):
    """What a match needs of a `Seat` or a `ProgramSeat`."""

    @property
    def fault(self) -> str: ...

    def choose(self) -> int: ...

    def tell(self, mine: int, theirs: int) -> None: ...


def seat_seeds(seed: int) -> tuple[int, int]:
    return derive_seed(seed, "seat", 0), derive_seed(seed, "seat", 1)


def noise_seed(seed: int) -> int:
    """Apart from the seats' seeds, so that no player can foresee the noise."""
    return derive_seed(seed, "noise")


class Match:
    """One match, a round at a time. A side without a seat is played by the caller, who hands `step` its move."""

    def __init__(self, rules: Rules, seed: int, first: AnySeat | None = None, second: AnySeat | None = None) -> None:
        self.rules, self.seed, self.seats = rules, seed, (first, second)
        self.state = rules.new_state()
        """As the first side knows it."""
        self.state.noise_seed = noise_seed(seed)
        self.moves = bytearray(), bytearray()
        """Each side's moves as the referee counted them."""

    def step(self, first: int = NO_MOVE, second: int = NO_MOVE) -> bool:
        """Play a round and tell the seats. False if a forfeit ended the match instead."""
        state, (first_seat, second_seat) = self.state, self.seats
        referee.score_round(
            state, first_seat.choose() if first_seat else first, second_seat.choose() if second_seat else second
        )
        if state.i_forfeited or state.they_forfeited:
            return False
        self.moves[0].append(state.my_last)
        self.moves[1].append(state.their_last)
        if first_seat:
            first_seat.tell(state.my_last, state.their_last)
        if second_seat:
            second_seat.tell(state.their_last, state.my_last)
        return True

    @property
    def faults(self) -> list[str | None]:
        """For each seat, why it forfeited, if it did."""
        forfeits = self.state.i_forfeited, self.state.they_forfeited
        return [seat.fault if seat and lost else None for seat, lost in zip(self.seats, forfeits, strict=True)]


def replay(rules: Rules, moves: tuple[bytes, bytes]) -> Iterator[MatchState]:
    """The first side's state after each round of counted moves: one object, updated in place."""
    state = rules.new_state()
    for mine, theirs in zip(*moves, strict=True):
        referee.settle(state, mine, theirs)
        yield state
