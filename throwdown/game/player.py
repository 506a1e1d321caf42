"""What a player is, and what it may know."""

import random
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from throwdown.game.moves import Move, Outcome
from throwdown.game.referee import MatchState
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError


class History(Sequence[Move]):
    """One side's moves so far, oldest first: a list that cannot be changed."""

    def __init__(self, moves: list[Move]) -> None:
        self._moves = moves

    def __getitem__(self, index: Any) -> Any:
        return self._moves[index]

    def __len__(self) -> int:
        return len(self._moves)

    def __iter__(self) -> Iterator[Move]:
        return iter(self._moves)

    def count(self, value: Any) -> int:
        return self._moves.count(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._moves == list(other)

    def __repr__(self) -> str:
        return repr(self._moves)


class MatchView:
    """The match as one player sees it. It reads that seat's own copy, so it leads to nobody else."""

    __slots__ = ("_mine", "_opponent", "_rng", "_rules", "_seed", "_state", "_theirs")

    def __init__(
        self, rules: Rules, opponent: str, seed: int, state: MatchState, mine: list[Move], theirs: list[Move]
    ) -> None:
        self._rules, self._opponent, self._seed, self._state = rules, opponent, seed, state
        self._rng = random.Random(seed)
        self._mine, self._theirs = History(mine), History(theirs)

    @property
    def rules(self) -> Rules:
        """The rules in force."""
        return self._rules

    @property
    def opponent(self) -> str:
        """The opponent's name."""
        return self._opponent

    @property
    def seed(self) -> int:
        """This seat's seed, for a generator of the player's own."""
        return self._seed

    @property
    def rng(self) -> random.Random:
        """This seat's own generator. Use it, and a seed repeats the match."""
        return self._rng

    @property
    def round(self) -> int:
        """How many rounds have been played."""
        return self._state.played

    @property
    def my_moves(self) -> Sequence[Move]:
        """This player's moves so far, oldest first."""
        return self._mine

    @property
    def their_moves(self) -> Sequence[Move]:
        """The opponent's moves so far, oldest first."""
        return self._theirs

    @property
    def my_score(self) -> float:
        """This player's points."""
        return self._state.my_score

    @property
    def their_score(self) -> float:
        """The opponent's points."""
        return self._state.their_score

    @property
    def pot(self) -> int:
        """What the winner of this round scores."""
        return self._state.pot

    @property
    def my_dynamite(self) -> int:
        """The sticks that this player has left."""
        return self._state.my_sticks

    @property
    def their_dynamite(self) -> int:
        """The sticks that the opponent has left."""
        return self._state.their_sticks

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """What may be thrown in this round."""
        moves = self._rules.game.moves
        if self.my_dynamite or not self._rules.has_dynamite:
            return moves
        return tuple(move for move in moves if move != Move.DYNAMITE)

    def move(self, name: str) -> Move:
        """The move of this game with that name: `match.move("spock")`."""
        return self._rules.game.move(name)

    def payoff(self, mine: int, theirs: int) -> float:
        """What the first move is worth against the second, before the pot. Under `beats`, a loss is negative."""
        return self._rules.game.payoffs[mine][theirs]


class Player(ABC):
    """Subclass this and write `choose`. Every match gets a fresh instance."""

    match: MatchView
    """Set before `start` is called."""

    def start(self) -> None:  # noqa: B027
        """Called once, before the first round."""

    @abstractmethod
    def choose(self) -> Move:
        """This round's move."""

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:  # noqa: B027
        """Called after each round, when `match` already includes it."""


class Forfeit(Exception):
    """Raised in a player to give up the match, with the reason as its message."""


class InvalidMove(Exception):
    """Raised in `choose` by a stand-in for a bot that answered with something other than a move."""


def describe_fault(error: BaseException) -> str:
    """One line that names the error, then the player's own part of the traceback."""
    if isinstance(error, Forfeit | InputError):
        return str(error)
    frames = traceback.format_tb(error.__traceback__)[1:][-10:]
    return f"{type(error).__name__}: {error}\n{''.join(frames)}".rstrip()
