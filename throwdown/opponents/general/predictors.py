"""Count tables, windows and history matchers over any number of moves."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats, Ints, Longs, Record, Shorts
from throwdown.game.referee import MAX_MOVES, MatchState

MAX_PREDICTORS = 24
SLOTS = 4096
COUNTS = 16 * SLOTS
"""Each slot has a count for each move, so the largest games get fewer slots, and cost the small ones nothing."""
# A table with more contexts than its share of the slots gets a prime number of them, which spreads contexts evenly.
PRIMES = 107, 167, 251, 509, 1021, 2039, 4093
HISTORY = 1024
"""History matchers and windows look back over fewer rounds than this."""
LONGEST_REPEAT = 30

TABLE, WINDOW, REPEAT = range(3)
STREAMS = THEIRS, MINE, BOTH = range(3)


class PredictorSpec(NamedTuple):
    kind: int = TABLE
    target: int = THEIRS
    """Whose move it predicts."""
    their_moves: int = 0
    """A table's context is this many of their last moves, and `my_moves` of mine."""
    my_moves: int = 0
    decay: float = 1.0
    """The share of a context's counts that is kept when it comes again."""
    stream: int = THEIRS
    """The history in which it looks for a repeat."""
    length: int = 0
    """A window's rounds, or the longest repeat that it looks for."""


class Predictor(Record):
    """A `PredictorSpec`, and its place in the shared table."""

    kind: int
    target: int
    their_moves: int
    my_moves: int
    decay: float
    stream: int
    length: int
    first_slot: int
    n_slots: int


class PredictorSet(Record):
    count: int
    matches_in: Annotated[Ints, len(STREAMS)]
    predictors: Annotated[list[Predictor], MAX_PREDICTORS]


class MoveHistory(Record):
    newest: int
    symbols: Annotated[Shorts, len(STREAMS), 2 * HISTORY]
    """A ring, latest first, written twice over so that the recent past is always one slice."""
    repeats: Annotated[Shorts, len(STREAMS), HISTORY]
    """For each distance back, how many of the latest rounds repeat those that far before them."""


class Predictions(Record):
    evidence: Annotated[Floats, MAX_PREDICTORS, MAX_MOVES]
    """Each predictor's count for each next move; all zero if it has no idea."""
    open_slots: Annotated[Ints, MAX_PREDICTORS]
    history: MoveHistory
    contexts: Annotated[Longs, SLOTS]
    counts: Annotated[Floats, COUNTS]


def plan_predictors(planned: Any, specs: Sequence[PredictorSpec], moves: int) -> None:
    """Fill a zeroed `PredictorSet`."""
    tables = sum(spec.kind == TABLE for spec in specs)
    most_slots = max(prime for prime in PRIMES if prime * tables <= min(SLOTS, COUNTS // moves))
    planned["count"], first_slot = len(specs), 0
    for index, spec in enumerate(specs):
        slots = min(moves ** (spec.their_moves + spec.my_moves), most_slots) if spec.kind == TABLE else 0
        planned["predictors"][index] = (*spec, first_slot, slots)
        first_slot += slots
        if spec.kind == REPEAT:
            planned["matches_in"][spec.stream] = True


@kernel
def predict(match: MatchState, planned: PredictorSet, predictions: Predictions) -> None:
    """Take in the last round and predict the next. Call it once before every round."""
    if match.played == 0:
        return
    history = predictions.history
    _note_round(match, planned, history)
    for index in range(planned.count):
        predictor, evidence = planned.predictors[index], predictions.evidence[index]
        if predictor.kind == TABLE:
            _count_context(match, predictor, index, predictions)
        elif predictor.kind == WINDOW:
            evidence[moves_ago(history, predictor.target, 0)] += 1
            if match.played > predictor.length:
                evidence[moves_ago(history, predictor.target, predictor.length)] -= 1
        else:
            for move in range(match.moves):
                evidence[move] = 0
            distance = latest_longest(history.repeats[predictor.stream][: match.played], predictor.length)
            if distance:
                evidence[moves_ago(history, predictor.target, distance - 1)] = 1


@kernel
def moves_ago(history: MoveHistory, stream: int, rounds: int) -> int:
    """With 0 rounds, the last move. Before the match began, it is the game's first move."""
    return int(history.symbols[stream, history.newest + rounds])


@kernel
def context_number(match: MatchState, history: MoveHistory, their_moves: int, my_moves: int) -> int:
    """The last few moves of each side, as the digits of one number."""
    context = 0
    for rounds in range(their_moves):
        context = context * match.moves + moves_ago(history, THEIRS, rounds)
    for rounds in range(my_moves):
        context = context * match.moves + moves_ago(history, MINE, rounds)
    return context


@kernel
def extend_repeats(repeats: Shorts, latest_first: Shorts) -> None:
    """Bring the length of the repeat at each distance up to date with the latest symbol."""
    latest = latest_first[0]
    for distance in range(len(repeats)):
        longer = min(np.int16(repeats[distance] + 1), np.int16(LONGEST_REPEAT))
        repeats[distance] = longer if latest_first[distance] == latest else np.int16(0)
    repeats[0] = 0


@kernel
def latest_longest(repeats: Shorts, longest: int) -> int:
    """The nearest distance with the longest repeat, counting none as longer than `longest`; 0 if there is none."""
    # Length and nearness are packed in 16 bits, so that the search is a maximum, which runs on vector units.
    best, cap = np.int16(0), np.int16(longest)
    for distance in range(len(repeats)):
        best = max(best, np.int16(min(repeats[distance], cap) * HISTORY + HISTORY - 1 - distance))
    return HISTORY - 1 - int(best) % HISTORY if best >= HISTORY else 0


@kernel
def _note_round(match: MatchState, planned: PredictorSet, history: MoveHistory) -> None:
    newest = history.newest = (history.newest - 1) % HISTORY
    symbols = match.their_last, match.my_last, match.their_last * MAX_MOVES + match.my_last
    for stream in range(len(symbols)):
        history.symbols[stream, newest] = history.symbols[stream, newest + HISTORY] = symbols[stream]
        if planned.matches_in[stream]:
            extend_repeats(history.repeats[stream][: match.played], history.symbols[stream][newest:])


@kernel
def _count_context(match: MatchState, predictor: Predictor, index: int, predictions: Predictions) -> None:
    moves, order = match.moves, max(predictor.their_moves, predictor.my_moves)
    if match.played > order:
        slot = predictions.open_slots[index] if order else predictor.first_slot
        counts = predictions.counts[slot * moves :]
        for move in range(moves):
            counts[move] *= predictor.decay
        counts[moves_ago(predictions.history, predictor.target, 0)] += 1
    context = context_number(match, predictions.history, predictor.their_moves, predictor.my_moves)
    slot = predictions.open_slots[index] = predictor.first_slot + context % predictor.n_slots
    # A context that finds another in its slot takes it over.
    taken_over, predictions.contexts[slot] = predictions.contexts[slot] != context, context
    counts = predictions.counts[slot * moves :]
    for move in range(moves):
        if taken_over:
            counts[move] = 0
        predictions.evidence[index, move] = counts[move]
