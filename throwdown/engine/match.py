"""The match engine: everything that plays from Python steps its rounds here."""

from collections.abc import Iterator
from typing import Protocol

from throwdown.game import referee
from throwdown.game.referee import DYNAMITE, INVALID, NO_MOVE, WATERBOMB, MatchState
from throwdown.game.rules import Rules
from throwdown.support.seeds import derive_seed

# What the referee made of a move that was handed in.
AS_THROWN, RULED_INVALID, RULED_WATER = range(3)

Figures = tuple[int, tuple[float, float], tuple[int, int], int, tuple[bool, bool]]
"""A finished match's rounds, scores, rounds won, outcome for the first side, and who forfeited."""


class AnySeat(Protocol):
    """What a match needs of a `Seat` or a `ProgramSeat`."""

    passed: bool

    @property
    def fault(self) -> str: ...

    def choose(self) -> int: ...

    def tell(self, mine: int, theirs: int) -> None: ...


def seat_seeds(seed: int) -> tuple[int, int]:
    return derive_seed(seed, "seat", 0), derive_seed(seed, "seat", 1)


def noise_seed(seed: int) -> int:
    """The seed of the noise and the chance ending. It is apart from the seats', so no player can foresee either."""
    return derive_seed(seed, "noise")


def final_figures(state: MatchState) -> Figures:
    score, wins = (float(state.my_score), float(state.their_score)), (state.my_wins, state.their_wins)
    return state.played, score, wins, referee.match_outcome(state), (state.i_forfeited, state.they_forfeited)


def ruling(state: MatchState, move: int, sticks_left: int, is_theirs: bool) -> int:
    counted = referee.counted_as(state, move, sticks_left, is_theirs)
    if counted == INVALID:
        return RULED_INVALID
    return RULED_WATER if counted == WATERBOMB and move != WATERBOMB else AS_THROWN


class Match:
    """One match, a round at a time. A side without a seat is played by the caller, who hands `step` its move."""

    def __init__(self, rules: Rules, seed: int, first: AnySeat | None = None, second: AnySeat | None = None) -> None:
        self.rules, self.seed, self.seats = rules, seed, (first, second)
        self.state = rules.new_state()
        """As the first side knows it."""
        self.state.noise_seed = noise_seed(seed)
        self.moves = bytearray(), bytearray()
        """Each side's moves as the referee counted them."""
        self.chosen: tuple[list[int], list[int]] = [], []
        """Under noise, each side's moves as they were handed in."""
        self.invalid_rounds: tuple[list[int], list[int]] = [], []
        """The rounds, from 0, in which each side gave no valid move and played on."""
        self.water_rounds: tuple[list[int], list[int]] = [], []
        """The rounds in which each side's dynamite counted as a waterbomb, since it had none left."""
        self._plain = set(range(min(rules.moves, rules.mirrored.moves))) - ({DYNAMITE} if rules.has_dynamite else set())
        """The moves that always count as thrown."""

    def step(self, first: int = NO_MOVE, second: int = NO_MOVE) -> bool:
        """Play a round and tell the seats. False if a forfeit ended the match instead."""
        state, (first_seat, second_seat) = self.state, self.seats
        first = first_seat.choose() if first_seat else first
        second = second_seat.choose() if second_seat else second
        # Most rounds have nothing to rule on, and looking costs a tenth of an env's step.
        rulings = None
        passed = (first_seat and first_seat.passed) or (second_seat and second_seat.passed)
        if passed or first not in self._plain or second not in self._plain:
            first, second, rulings = self._ruled(first, second)
        referee.score_round(state, first, second)
        if state.i_forfeited or state.they_forfeited:
            return False
        if rulings and any(rulings):
            self._record(rulings)
        if state.noise:
            self.chosen[0].append(first)
            self.chosen[1].append(second)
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

    def _ruled(self, first: int, second: int) -> tuple[int, int, list[int]]:
        """The moves to score, with a stand-in for a pass, and the ruling on each."""
        state, (first_seat, second_seat) = self.state, self.seats
        rulings = [ruling(state, first, state.my_sticks, False), ruling(state, second, state.their_sticks, True)]
        if first_seat and first_seat.passed:
            first, rulings[0] = _drawing_move(state, second, state.their_sticks), RULED_INVALID
        if second_seat and second_seat.passed:
            second, rulings[1] = _drawing_move(state, first, state.my_sticks), RULED_INVALID
        return first, second, rulings

    def _record(self, rulings: list[int]) -> None:
        for side, ruled in enumerate(rulings):
            if ruled != AS_THROWN:
                rounds = self.invalid_rounds if ruled == RULED_INVALID else self.water_rounds
                rounds[side].append(self.state.played - 1)


def _drawing_move(state: MatchState, theirs: int, their_sticks: int) -> int:
    """What stands in for a pass: the opponent's own move, so that neither side gains."""
    return max(referee.counted_as(state, theirs, their_sticks), referee.ROCK)


def replay(rules: Rules, moves: tuple[bytes, bytes]) -> Iterator[MatchState]:
    """The first side's state after each round of counted moves: one object, updated in place."""
    state = rules.new_state()
    for mine, theirs in zip(*moves, strict=True):
        referee.settle(state, mine, theirs)
        yield state
