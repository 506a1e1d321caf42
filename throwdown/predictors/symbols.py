"""The recent past as small whole numbers, which contexts are made of."""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Floats, Ints, Longs, Record
from throwdown.game.referee import DYNAMITE, MAX_MOVES, MAX_PLANES, MatchState, rounded
from throwdown.predictors.plan import (
    ARMED,
    CLOCKS,
    FIRST_SUM,
    GAP,
    LAGS,
    LEAD,
    LONGEST_CLOCK,
    MAX_SYMBOLS,
    MAX_TERMS,
    MAX_WINDOW,
    MY_KIND,
    MY_KIND_1,
    MY_KIND_2,
    MY_MOVE,
    PACE,
    POT,
    THEIR_KIND,
    THEIR_KIND_1,
    THEIR_KIND_2,
    THEIR_LAGS,
    THEIR_MOVE,
    GuessPlan,
)

ABSENT = -1
RING = MAX_WINDOW + 1
ZERO, HALF, ONE = np.float32(0), np.float32(0.5), np.float32(1)
# Keeps decaying sums clear of subnormal numbers, which are slow.
TINY = np.float32(1e-12)


NO_ANCHOR = MAX_MOVES


class LabelledGame(Record):
    """The game, with each plain move under the label that the symbols give it. Unless the plan relabels, its number."""

    n_moves: int
    seen: int
    moves: Annotated[Ints, MAX_MOVES]
    labels: Annotated[Ints, MAX_MOVES]
    steps: Annotated[Ints, MAX_MOVES + 1, MAX_MOVES]
    """From one move to another; see `Sum`. From `NO_ANCHOR`, the step to a move is the move."""
    step_shares: Annotated[Floats, MAX_MOVES + 1, MAX_MOVES]
    """One over the number of moves that are that same step away."""
    points: Annotated[Floats, 2, MAX_PLANES, 2, MAX_MOVES]
    """Where each move lies, and where the opponent's best replies to it do."""
    worths: Annotated[Floats, 2, MAX_MOVES, MAX_MOVES]
    """Against each move: what my best replies to a move get, and what the opponent gets by that move itself."""


class Past(Record):
    latest: Annotated[Longs, 4]
    """The last round, by target. A move is ABSENT if it was not a plain one."""
    symbols: Annotated[Ints, MAX_SYMBOLS]
    classic_count: Annotated[Longs, 2]
    classic_moves: Annotated[Bytes, 2, RING]
    game: LabelledGame


@kernel
def note_round(plan: GuessPlan, past: Past, match: MatchState) -> None:
    if match.played == 0:
        past.latest[:] = ABSENT
        past.game.n_moves = 3 if match.has_dynamite else max(match.moves, match.their_moves)
        past.game.seen = 0 if plan.relabels else past.game.n_moves
        for move in range(past.game.n_moves):
            past.game.moves[move] = past.game.labels[move] = move
        _label_game(past.game, match)
    else:
        _note_move(past, THEIR_MOVE, match.their_last, match)
        _note_move(past, MY_MOVE, match.my_last, match)
    symbols = past.symbols
    for period in range(2, LONGEST_CLOCK + 1):
        symbols[CLOCKS + period - 2] = match.played % period
    if match.has_dynamite:
        _note_dynamite(past, match)
    for index in range(plan.n_sums):
        row, total = plan.sums[index], 0
        if row.is_step:
            symbols[FIRST_SUM + index] = past.game.steps[symbols[row.terms[1]], symbols[row.terms[0]]]
        else:
            for term in range(MAX_TERMS):
                total += row.factors[term] * symbols[row.terms[term]]
            # Dividing by a constant is several times quicker.
            symbols[FIRST_SUM + index] = total % 3 if past.game.n_moves == 3 else total % past.game.n_moves


@kernel
def _note_move(past: Past, side: int, move: int, match: MatchState) -> None:
    game = past.game
    past.latest[THEIR_KIND + side] = max(0, move - 2) if match.has_dynamite else 0
    if move >= game.n_moves:
        past.latest[side] = ABSENT
        return
    if game.labels[move] >= game.seen:
        # Moves that have not been seen have no counts, so two of them can trade labels.
        other, label = game.moves[game.seen], game.labels[move]
        game.moves[game.seen], game.moves[label], game.labels[move], game.labels[other] = move, other, game.seen, label
        game.seen += 1
        _label_game(game, match)
    label, lags = game.labels[move], THEIR_LAGS + side * LAGS
    past.latest[side] = past.classic_moves[side, past.classic_count[side] % RING] = label
    past.classic_count[side] += 1
    for lag in range(LAGS - 1, 0, -1):
        past.symbols[lags + lag] = past.symbols[lags + lag - 1]
    past.symbols[lags] = label


@kernel
def _label_game(game: LabelledGame, match: MatchState) -> None:
    size = game.n_moves
    for label in range(size):
        move = int(game.moves[label])
        game.steps[NO_ANCHOR, label], game.step_shares[NO_ANCHOR, label] = label, 1
        wins = 0
        for other in range(size):
            beats = other != label and match.payoffs[game.moves[other]][move] > match.payoffs[move][game.moves[other]]
            game.steps[label, other], wins = 0 if other == label else 1 if beats else 2, wins + int(beats)
            game.worths[1, label, other] = _in_units(match.their_payoffs[move][game.moves[other]], match)
            game.worths[0, label, other] = 0
        for other in range(size):
            game.step_shares[label, other] = 1 / (1, wins, size - 1 - wins)[game.steps[label, other]]
        for plane in range(match.planes):
            for axis in range(2):
                game.points[0, plane, axis, label], game.points[1, plane, axis, label] = (
                    match.points[plane, axis, move],
                    0,
                )
        _add_replies(game, match, label)


@kernel
def _add_replies(game: LabelledGame, match: MatchState, label: int) -> None:
    move = int(game.moves[label])
    for side in range(2):
        payoffs, count = (match.their_payoffs, match.their_moves) if side else (match.payoffs, match.moves)
        best, ties = -np.inf, 0
        for reply in range(min(count, game.n_moves)):
            ties = 1 if payoffs[reply][move] > best else ties + int(payoffs[reply][move] == best)
            best = max(best, payoffs[reply][move])
        for reply in range(min(count, game.n_moves)):
            if payoffs[reply][move] == best:
                for plane in range(match.planes * side):
                    for axis in range(2):
                        game.points[1, plane, axis, label] += match.points[plane, axis, reply] / ties
                for other in range(game.n_moves * (1 - side)):
                    game.worths[0, label, other] += _in_units(payoffs[reply][game.moves[other]], match) / ties


@kernel
def _in_units(payoff: float, match: MatchState) -> float:
    return rounded(payoff / match.scale)


@kernel
def _note_dynamite(past: Past, match: MatchState) -> None:
    symbols = past.symbols
    symbols[POT] = min(match.pot, 6) - 1
    symbols[ARMED] = 2 * int(match.their_sticks > 0) + int(match.my_sticks > 0)
    symbols[LEAD] = int(match.their_score > match.my_score)
    symbols[PACE] = int(match.their_sticks < match.sticks * (1 - progress(match)))
    symbols[GAP] = 0 if match.their_last == DYNAMITE else min(symbols[GAP] + 1, 23)
    symbols[THEIR_KIND_2], symbols[THEIR_KIND_1] = symbols[THEIR_KIND_1], max(0, past.latest[THEIR_KIND])
    symbols[MY_KIND_2], symbols[MY_KIND_1] = symbols[MY_KIND_1], max(0, past.latest[MY_KIND])


@kernel
def progress(match: MatchState) -> float:
    """How much of the match is over, from 0 to 1."""
    by_rounds = match.played / match.rounds
    if match.target == 0:
        return by_rounds
    return min(1.0, max(by_rounds, (match.my_score + match.their_score) / (2 * match.target)))
