"""A stand-in for the parts of `throwdown` that `player` entries import, for a Python that lacks the package.

It scores nothing: the referee sends the scores with each round. A test holds it to the real `MatchView`.
"""

from __future__ import annotations

import json
import numbers
import random
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, Unplayable, invalid
from throwdown.formats.entries.hosts.modules import run_module
from throwdown.game.moves import MOVES, Move, Outcome

PACKAGES = ("throwdown", "throwdown.game")
NAMES = ("InputError", "MatchView", "Move", "Outcome", "Player", "Rules")
SCORES = ("my_score", "their_score", "pot", "my_dynamite", "their_dynamite")
"""The fields of a `MatchView` that the referee sends."""


class _Refusal(Unplayable, ValueError):
    """An `InputError`."""


class _Player(ABC):
    match: Any

    def start(self) -> None:  # noqa: B027
        pass

    @abstractmethod
    def choose(self) -> Move: ...

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:  # noqa: B027
        pass


class _History(Sequence):
    def __init__(self, moves: list[Any]) -> None:
        self._moves = moves

    def __getitem__(self, index: Any) -> Any:
        return self._moves[index]

    def __len__(self) -> int:
        return len(self._moves)

    def __iter__(self) -> Any:
        return iter(self._moves)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._moves == list(other)

    def __repr__(self) -> str:
        return repr(self._moves)


class _NamedMove(int):
    def __repr__(self) -> str:
        return "<{name}: {value}>".format(**vars(self))


class _Game(SimpleNamespace):
    def __init__(self, moves: list[dict[str, Any]], **fields: Any) -> None:
        super().__init__(**{key: _tuples(value) for key, value in fields.items()})
        self.moves: Any = MOVES[: len(moves)]
        if not self.has_classic_moves:
            self.moves = tuple(map(_NamedMove, range(len(moves))))
            for move in self.moves:
                vars(move).update(moves[move])

    def face(self, other: _Game) -> None:
        """A move's counter is one of the other seat's."""
        self.mirrored = other
        for move in () if self.has_classic_moves else self.moves:
            move.counter = other.moves[move.counter]

    def move(self, name: str) -> Move:
        for spellings in (self.names, tuple(self.letters.lower())):
            if name.strip().lower() in spellings:
                return self.moves[spellings.index(name.strip().lower())]
        raise _Refusal(f'unknown move "{name}"; the choices are {", ".join(self.names)}')


class _Rules(SimpleNamespace):
    @property
    def is_zero_sum(self) -> bool:
        return self._opening["is_zero_sum"]

    def utility(self, my_score: Any, their_score: Any) -> Any:
        return my_score if self.pays_both else my_score - their_score

    def opening(self, seed: int = 0) -> dict[str, Any]:
        return {**{key: _tuples(value) for key, value in self._opening.items()}, "random_state": seed}


class _MatchView(SimpleNamespace):
    @property
    def legal_moves(self) -> tuple[Move, ...]:
        spent = self.rules.has_dynamite and not self.my_dynamite
        return tuple(move for move in self.rules.game.moves if not (spent and move == Move.DYNAMITE))

    def move(self, name: str) -> Move:
        return self.rules.game.move(name)

    def payoff(self, mine: int, theirs: int) -> float:
        return self.rules.game.payoffs[mine][theirs]


def install() -> None:
    """Fill in the packages, which the launcher has left empty."""
    names = {"InputError": _Refusal, "MatchView": _MatchView, "Player": _Player, "Rules": _Rules}
    for package in PACKAGES:
        vars(sys.modules[package]).update(names, Move=Move, Outcome=Outcome, __all__=list(NAMES))


class StandInAdapter(Adapter):
    def __init__(self, entry: Unpacked) -> None:
        super().__init__(entry)
        found = run_module(entry).get(entry.class_name)
        if not (isinstance(found, type) and issubclass(found, _Player)):
            raise Unplayable(f"{entry.class_name} is not a subclass of throwdown.Player")
        self.game, self.player = _Game(**entry.setup["game"]), found()
        other = self.game if self.game.is_symmetric else _Game(**entry.setup["other_game"])
        self.game.face(other)
        if other is not self.game:
            other.face(self.game)
        self.mine: list[Move] = []
        self.theirs: list[Move] = []
        self.view = self.player.match = _MatchView(
            rules=_Rules(**entry.setup["rules"], game=self.game, _opening=entry.setup["opening"]),
            opponent=entry.opponent,
            seed=entry.seed,
            rng=random.Random(entry.seed),
            round=0,
            my_moves=_History(self.mine),
            their_moves=_History(self.theirs),
            **entry.setup["scores"],
        )
        self.player.start()

    def choose(self) -> str:
        move = self.player.choose()
        whole = isinstance(move, numbers.Integral) and not isinstance(move, bool)
        return self.game.letters[move] if whole and 0 <= move < len(self.game.moves) else invalid(move)

    def hear(self, mine: str, theirs: str, scores: str) -> None:
        other = self.game.mirrored
        you, them = self.game.moves[self.game.letters.index(mine)], other.moves[other.letters.index(theirs)]
        self.mine.append(you)
        self.theirs.append(them)
        vars(self.view).update(json.loads(scores), round=len(self.mine))
        lead = self.game.payoffs[you][them] - other.payoffs[them][you]
        self.player.result(you, them, Outcome((lead > 0) - (lead < 0)))


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
