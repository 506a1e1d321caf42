"""Counting moves: after each context, in a window of rounds, and for each way in which another predictor ranks them."""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats, Ints, Record
from throwdown.game.referee import MatchState
from throwdown.predictors.plan import (
    MAX_RANK_TABLES,
    MAX_TABLES,
    MAX_TERMS,
    MY_KIND,
    MY_MOVE,
    THEIR_MOVE,
    GuessPlan,
    RankTable,
)
from throwdown.predictors.symbols import ABSENT, NO_ANCHOR, ONE, RING, ZERO, Past

CELLS = 32768
"""A slot has a cell for each move."""
RANK_CELLS = 256
RANK_DECAY = np.float32(0.95)


class TableState(Record):
    """Where a table lies in this game, and where this round will be counted."""

    slot: int
    anchor: int
    context: int
    first_slot: int
    slots: int
    is_shared: bool
    """Whether it has more contexts than slots. One that finds another in its slot takes it over."""
    place_values: Annotated[Ints, MAX_TERMS]


class Tables(Record):
    states: Annotated[list[TableState], MAX_TABLES]
    cells: Annotated[Floats, CELLS]
    owners: Annotated[Ints, CELLS // 4]
    open_ranking: Annotated[Ints, MAX_RANK_TABLES]
    rank_slots: Annotated[Floats, MAX_RANK_TABLES, RANK_CELLS]


@kernel
def count_tables(plan: GuessPlan, tables: Tables, past: Past, match: MatchState, counts: Floats) -> None:
    # With the size as a constant, the compiler unrolls the loops over moves.
    if past.game.n_moves == 3:
        _count_tables(plan, tables, past, match, counts, 3)
    else:
        _count_tables(plan, tables, past, match, counts, past.game.n_moves)


@kernel
def _count_tables(plan: GuessPlan, tables: Tables, past: Past, match: MatchState, counts: Floats, size: int) -> None:
    symbols, cells, game, width = past.symbols, tables.cells, past.game, max(size, 3)
    if match.played == 0:
        _lay_out(plan, tables, size)
    # Unsigned indices spare the compiled code its checks for negative ones.
    for index in range(plan.n_tables):
        table, state = plan.tables[index], tables.states[index]
        seen, first = past.latest[np.uint32(table.target)], np.uint32(state.slot * width)
        if seen != ABSENT:
            weight = ONE
            if table.rewarded:
                weight = np.float32(match.last_outcome if table.target in (MY_MOVE, MY_KIND) else -match.last_outcome)
            for column in range(width):
                cell = np.uint32(first + column)
                cells[cell] = cells[cell] * table.decay[0] + max(ZERO, -weight)
            cells[np.uint32(first + game.steps[np.uint32(state.anchor), np.uint32(seen)])] += weight
        context = 0
        for term in range(MAX_TERMS):
            context += state.place_values[term] * symbols[np.uint32(table.terms[term])]
        state.context, state.slot = context, state.first_slot + context
        state.anchor = min(symbols[np.uint32(table.anchor)], size - 1) if table.anchor else NO_ANCHOR
        if state.is_shared:
            _claim_slot(tables, state, width)
    # A loop of its own, so that the cache misses overlap.
    for index in range(plan.n_tables):
        state, source = tables.states[index], np.uint32(plan.tables[index].source)
        first, anchor = np.uint32(state.slot * width), np.uint32(state.anchor)
        for move in range(size):
            counts[move, source] = cells[np.uint32(first + game.steps[anchor, move])] * game.step_shares[anchor, move]


@kernel
def _claim_slot(tables: Tables, state: TableState, width: int) -> None:
    # Multiplying first spreads the contexts, whatever factors the numbers of moves and of slots share.
    state.slot = state.first_slot + (int(state.context) * 40503 >> 4) % state.slots
    if tables.owners[state.slot] != state.context:
        tables.owners[state.slot] = state.context
        for column in range(width):
            tables.cells[state.slot * width + column] = 0


@kernel
def _lay_out(plan: GuessPlan, tables: Tables, size: int) -> None:
    """Give each table a slot for each context, or if they do not all fit, as many as the largest can each have."""
    for index in range(plan.n_tables):
        table, state = plan.tables[index], tables.states[index]
        state.slots = 1
        for term in range(MAX_TERMS):
            state.place_values[term] = state.slots
            state.slots *= table.sizes[term] if table.sizes[term] else size
    most, used = CELLS, CELLS
    while used > CELLS // max(size, 4):
        most, used = most * 3 // 4, 0
        for index in range(plan.n_tables):
            used += min(most, tables.states[index].slots)
    used = 0
    for index in range(plan.n_tables):
        state = tables.states[index]
        state.first_slot, state.is_shared, state.slots = used, state.slots > most, min(most, state.slots)
        used += state.slots


@kernel
def count_windows(plan: GuessPlan, past: Past, counts: Floats) -> None:
    for index in range(plan.n_windows):
        window = plan.windows[index]
        if past.latest[window.target] != ABSENT:
            counts[past.latest[window.target], window.source] += ONE
            leaving = past.classic_count[window.target] - 1 - window.length
            if leaving >= 0:
                counts[past.classic_moves[window.target, leaving % RING], window.source] -= ONE


@kernel
def count_rankings(plan: GuessPlan, tables: Tables, past: Past, counts: Floats) -> None:
    """A ranking includes its ties, so these tables learn how an opponent breaks them."""
    seen, size = past.latest[THEIR_MOVE], past.game.n_moves
    for index in range(plan.n_rank_tables):
        table, cells = plan.rank_tables[index], tables.rank_slots[index]
        if seen != ABSENT:
            for move in range(size):
                cells[tables.open_ranking[index] + move] *= RANK_DECAY
            cells[tables.open_ranking[index] + seen] += ONE
        tables.open_ranking[index] = size * _ranking(table, counts, size)
        for move in range(size):
            counts[move, table.source] = cells[tables.open_ranking[index] + move]


@kernel
def _ranking(table: RankTable, counts: Floats, size: int) -> int:
    """A number for the order of three moves. Of any other number, it tells only which are highest."""
    if size == 3:
        rock, paper, scissors = counts[0, table.ranked], counts[1, table.ranked], counts[2, table.ranked]
        if table.by_payoff:
            rock, paper, scissors = rock - scissors, paper - rock, scissors - paper
        return 9 * _order(rock, paper) + 3 * _order(paper, scissors) + _order(scissors, rock)
    highest, leaders = counts[0, table.ranked], 1
    for move in range(1, size):
        if counts[move, table.ranked] >= highest:
            leaders = (leaders if counts[move, table.ranked] == highest else 0) | 1 << move
            highest = counts[move, table.ranked]
    return leaders % ((RANK_CELLS // size - 1) | 1)


@kernel
def _order(first: np.float32, second: np.float32) -> int:
    return int(first > second) + int(first >= second)
