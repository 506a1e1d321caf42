"""Count tables: for each context, a fading count of the moves that each side played next."""

import math
import re
from typing import NamedTuple

import torch
from torch import Tensor

from throwdown.training.networks.memory_v2.layer import TINY, StatefulLayer, constant

LAGS = 4
OWN, OTHER = 0, 1


class TableSpec(NamedTuple):
    context: tuple[str, ...]
    """Its digits: `t2` is their last move but one, `t1-m1` a difference of two moves, and `r3` the round modulo 3."""
    decay: float = 1.0
    """The share of a context's counts that is kept when it comes again."""
    anchor: int | None = None
    """It counts each move as a step from that side's `OWN` last move, or from the `OTHER` side's."""


def _tables(contexts: list[str], decay: float = 1.0, anchor: int | None = None) -> list[TableSpec]:
    """Each context as it is written, and with the sides swapped."""
    both = (frozenset(each.split()) for text in contexts for each in (text, text.translate(str.maketrans("tm", "mt"))))
    return [TableSpec(tuple(sorted(context)), decay, anchor) for context in dict.fromkeys(both)]


SIMPLE = [*_tables(["", "t1", "t1 m1", "t1 t2"]), *(TableSpec((), decay) for decay in (0.7, 0.9, 0.97))]
"""The tables that simple opponents keep too. They come first, and are read in more ways."""
TABLES = [
    *SIMPLE,
    *_tables(["t2", "t1 m1 t2", "t1 t2 t3", "t1 m1 t2 m2", "t1 t2 t3 t4", "r2", "r3"]),
    *_tables(["t1", "t1 m1", "t1 t2", "t1 m1 t2 m2"], 0.85),
    *_tables(["t1", "t1 m1"], 0),
    *_tables(["", "t1-t2", "t1-m1 t1-t2", "t1-t2 t2-t3"], anchor=OWN),
    *(table for decay in (1, 0.9) for table in (TableSpec(("t1-m1",), decay, OWN), TableSpec((), decay, OTHER))),
    TableSpec((), 0.9, OWN),
]


class CountTables(StatefulLayer):
    """All the tables lie in one vector, and two matrix products find the cells that this round reads."""

    def __init__(self, moves: int, slots: int) -> None:
        """Tables of more than `slots` rows are left out."""
        super().__init__()
        tables = [table for table in TABLES if math.prod(_base(digit, moves) for digit in table.context) <= slots]
        self.count, self.simple = 2 * len(tables), 2 * sum(table in SIMPLE for table in tables)
        # After the contexts' digits come the steps to each move from each side's last.
        named = list(dict.fromkeys(digit for table in tables for digit in table.context))
        digits = [*named, *["-m1"] * moves, *["-t1"] * moves]
        self.terms = constant(torch.stack([_terms(digit) for digit in digits], 1))
        self.shifts = constant([0] * len(named) + [*range(moves)] * 2)
        self.bases = constant([_base(digit, moves) for digit in digits])

        strides, offsets = torch.zeros(len(digits), moves, len(tables), 2), torch.zeros(moves, len(tables), 2)
        cells, each_move = 0, torch.arange(moves)
        for index, table in enumerate(tables):
            size = 2 * moves
            for digit in table.context:
                strides[named.index(digit), :, index] = size
                size *= _base(digit, moves)
            for side in range(2):
                offsets[:, index, side] = cells + side * moves + each_move * (table.anchor is None)
                if table.anchor is not None:
                    strides[len(named) + (side ^ table.anchor) * moves + each_move, each_move, index, side] = 1
            cells += size
        self.strides, self.offsets = constant(strides.flatten(1)), constant(offsets.flatten())
        self.decays = constant([table.decay for table in tables for _ in range(2)])
        self.sides = constant(torch.eye(2).repeat(1, len(tables)))
        self.blank = [torch.zeros(1), torch.zeros(cells), self.offsets + self.shifts @ self.strides]

    def forward(self, last: Tensor, played: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """Add the `last` moves to the cells that were read a round ago, and read anew: (match, move, count)."""
        clock, counts, cells = state
        written, shape = cells.long(), (-1, last.shape[2], self.count)
        updated = torch.addcmul((last.mT + TINY) @ self.sides, counts.gather(1, written).view(shape), self.decays)
        counts = counts.scatter(1, written, updated.flatten(1))
        recent = torch.cat([played[:, :, :LAGS].flatten(1), clock], 1)
        cells = torch.addmm(self.offsets, torch.addmm(self.shifts, recent, self.terms) % self.bases, self.strides)
        return counts.gather(1, cells.long()).view(shape), [clock + 1, counts, cells]


def _base(digit: str, moves: int) -> int:
    return int(digit[1:]) if digit.startswith("r") else moves


def _terms(digit: str) -> Tensor:
    """Its weights on my recent moves, on theirs, and on the round's number."""
    terms = torch.zeros(2 * LAGS + 1)
    terms[-1] = digit.startswith("r")
    for sign, side, lag in re.findall(r"(-?)([mt])(\d)", digit):
        terms["mt".index(side) * LAGS + int(lag) - 1] = -1 if sign else 1
    return terms
