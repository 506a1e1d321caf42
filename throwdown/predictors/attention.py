"""Learned attention over an opponent's likely strategies.

The strongest bots play each of many guesses under three rotations, and follow whichever has paid. Here each such
strategy keeps a few running scores, and each head weighs them to say which the opponent will follow next.
`scripts/fit_attention.py` fits the heads' weights.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import elementwise_kernel, kernel, vector_kernel
from throwdown.compiled.records import Floats, Record
from throwdown.game.referee import MAX_PLANES, MatchState
from throwdown.predictors.guesses import HEIGHT, MOVE_X, MOVE_Y, Guesses
from throwdown.predictors.plan import MAX_GUESSES, MAX_STRATEGIES, STRATEGY_SCORES, AttentionPlan
from throwdown.predictors.symbols import ONE, TINY, ZERO

# Where each kind of score starts: how well the strategy foretold their moves, what it would have won from mine, each of
# those since its last failure, and how well it foretold their moves while another of its scores was high.
FORETOLD, WON, FORETOLD_STREAK, WON_STREAK, FOLLOWED = 0, 5, 11, 12, 13
DECAYS = np.array([0, 0.5, 0.8, 0.95, 0.997, 0, 0.6, 0.8, 0.92, 0.98, 0.999, 0.88, 0.9, *[0.997] * 3], np.float32)
FOLLOWED_WHILE = (WON + 2, WON + 4, FORETOLD + 1)
HIGH = np.float32(0.7)
STREAK_STEP, FOLLOWED_STEP = np.float32(0.3), np.float32(0.4)
REACH = np.float32(16)
"""A strategy has no say once its logit is this far below the best. It is also the power that gives its say."""
# Keeps that power clear of subnormal numbers.
LEAST = np.float32(0.02)


class Strategies(Record):
    x: Annotated[Floats, MAX_PLANES, MAX_STRATEGIES]
    y: Annotated[Floats, MAX_PLANES, MAX_STRATEGIES]
    """What each would throw: every guess as it stands, then every guess a step ahead, then two steps."""
    scores: Annotated[Floats, STRATEGY_SCORES, MAX_STRATEGIES]
    gains: Annotated[Floats, MAX_STRATEGIES]
    logits: Annotated[Floats, MAX_STRATEGIES]


@kernel
def update_strategies(plan: AttentionPlan, strategies: Strategies, guesses: Guesses, match: MatchState) -> None:
    """Score the last round, and take up the guesses at the next."""
    count, theirs, mine, size = 3 * plan.count, match.their_last, match.my_last, guesses.past.game.n_moves
    if match.played > 0 and theirs < size:
        for plane in range(match.planes):
            _project(strategies, count, plane, match.points[plane, 0, theirs], match.points[plane, 1, theirs])
        for kind in range(len(FOLLOWED_WHILE)):
            _add_where_high(strategies, count, FOLLOWED + kind, FOLLOWED_WHILE[kind])
        _add_gains(strategies, count, FORETOLD, WON, FORETOLD_STREAK)
    if match.played > 0 and mine < size:
        for plane in range(match.planes):
            x, y, turn = match.points[plane, 0, mine], match.points[plane, 1, mine], match.turns[plane]
            _project(strategies, count, plane, -turn * y / HEIGHT, turn * x / HEIGHT)
        _add_gains(strategies, count, WON, FORETOLD_STREAK, WON_STREAK)
    for plane in range(match.planes):
        _rotate_guesses(plan, strategies, guesses, plane, match.turns[plane])


@vector_kernel
def by_attention(
    plan: AttentionPlan, head: int, strategies: Strategies, guesses: Guesses, planes: int, vote: int
) -> np.float32:
    """One head's vote; it returns the evidence. A power stands in for the exponential, which vector units lack."""
    count, logits, scores, weights = 3 * plan.count, strategies.logits, strategies.scores, plan.weights[head]
    for strategy in range(count):
        logits[strategy] = plan.biases[head, strategy]
    # Four kinds of score at a time share each load and store of a logit.
    for kind in range(0, STRATEGY_SCORES, 4):
        a, b, c, d = weights[kind], weights[kind + 1], weights[kind + 2], weights[kind + 3]
        for strategy in range(count):
            earlier = logits[strategy] + a * scores[kind, strategy] + b * scores[kind + 1, strategy]
            logits[strategy] = earlier + c * scores[kind + 2, strategy] + d * scores[kind + 3, strategy]
    best = logits[0]
    for strategy in range(count):
        best = max(best, logits[strategy])
    total = ZERO
    for strategy in range(count):
        say = max(LEAST, ONE + (logits[strategy] - best) / REACH)
        say = (say * say) * (say * say)
        say = (say * say) * (say * say)
        logits[strategy] = say
        total += say
    for plane in range(planes):
        vote_x, vote_y = ZERO, ZERO
        for strategy in range(count):
            vote_x += logits[strategy] * strategies.x[plane, strategy]
            vote_y += logits[strategy] * strategies.y[plane, strategy]
        guesses.x[plane * MAX_GUESSES + vote], guesses.y[plane * MAX_GUESSES + vote] = vote_x / total, vote_y / total
    return best * best


@elementwise_kernel
def _project(strategies: Strategies, count: int, plane: int, x: np.float32, y: np.float32) -> None:
    gains, kept = strategies.gains, np.float32(plane > 0)
    for strategy in range(count):
        gains[strategy] = kept * gains[strategy] + x * strategies.x[plane, strategy] + y * strategies.y[plane, strategy]


@elementwise_kernel
def _add_gains(strategies: Strategies, count: int, first: int, stop: int, streak: int) -> None:
    scores, gains = strategies.scores, strategies.gains
    for kind in range(first, stop):
        # By chance alone, the score then spreads as widely at every decay.
        decay, step = DECAYS[kind], np.sqrt(ONE - DECAYS[kind] * DECAYS[kind])
        for strategy in range(count):
            scores[kind, strategy] = decay * scores[kind, strategy] + step * gains[strategy] + TINY
    decay = DECAYS[streak]
    for strategy in range(count):
        kept = max(ZERO, min(ONE, ONE + gains[strategy] + gains[strategy]))
        scores[streak, strategy] = kept * (decay * scores[streak, strategy] + STREAK_STEP * gains[strategy]) + TINY


@elementwise_kernel
def _add_where_high(strategies: Strategies, count: int, kind: int, other_kind: int) -> None:
    scores, others, decay = strategies.scores[kind], strategies.scores[other_kind], DECAYS[kind]
    for strategy in range(count):
        step = FOLLOWED_STEP * max(ZERO, others[strategy] - HIGH)
        scores[strategy] = decay * scores[strategy] + step * strategies.gains[strategy] + TINY


@elementwise_kernel
def _rotate_guesses(
    plan: AttentionPlan, strategies: Strategies, guesses: Guesses, plane: int, turn: np.float32
) -> None:
    """`rotate`, written out: Python exports turn a loop into array operations only if it calls no kernel."""
    first = np.uint32(plane * MAX_GUESSES + plan.first)
    for rotation in range(3):
        start, turn_x, turn_y = np.uint32(rotation * plan.count), MOVE_X[rotation], turn * MOVE_Y[rotation]
        for member in range(plan.count):
            x, y = guesses.x[first + member], guesses.y[first + member]
            strategies.x[plane, start + member] = x * turn_x - y * turn_y
            strategies.y[plane, start + member] = x * turn_y + y * turn_x
