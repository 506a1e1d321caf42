"""A lazy game tree, after Hughes, "Why Functional Programming Matters"."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

Position = TypeVar("Position")
Action = TypeVar("Action")

Estimate = Callable[[Position], float]
"""What a leaf is worth."""


@dataclass(slots=True)
class Tree(Generic[Position, Action]):
    """A position and all that can follow it, to a depth. A branch is built only when it is visited."""

    position: Position
    successors: Callable[[Position], Iterable[tuple[Action, Position]]]
    """The rules: each move from a position, and where it leads. A finished game has none."""
    depth: int

    def branches(self) -> Iterator[tuple[Action, "Tree[Position, Action]"]]:
        if self.depth > 0:
            for move, position in self.successors(self.position):
                yield move, Tree(position, self.successors, self.depth - 1)
