"""History matching in the complex plane: every past round has a say, by how alike the rounds before it were."""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel, vector_kernel
from throwdown.compiled.records import Floats, Record
from throwdown.game.referee import MatchState
from throwdown.opponents.generated.strong.evasion import Evasion, EvasionState, evade
from throwdown.opponents.generated.strong.pooling import Pooling, PoolingState, correlate, pooled_move
from throwdown.predictors.guesses import MOVE_X, MOVE_Y

HORIZON = 1024
MAX_VIEWS = 4
SIDES = THEIRS, MINE = range(2)
ZERO, ONE = np.float32(0), np.float32(1)
# Keeps powers of a small similarity from becoming subnormal, which is slow.
LEAST = np.float32(1e-3)


class SimilarityView(Record):
    their_share: float
    """How much the likeness of their moves counts, against that of mine."""
    rotates: bool
    """Whether a repeat with every move rotated counts as a repeat."""


class GeometricSettings(Record):
    horizon: int
    decay: float
    views: Annotated[list[SimilarityView], MAX_VIEWS]
    recency: Annotated[Floats, HORIZON]
    """The weight of a past round, latest first."""
    pooling: Pooling
    evasion: Evasion


class MovePoints(Record):
    x: Annotated[Floats, 2 * HORIZON]
    y: Annotated[Floats, 2 * HORIZON]
    """One side's moves in a ring, latest first, written twice over so that the recent past is always one slice."""
    similarity_x: Annotated[Floats, HORIZON]
    similarity_y: Annotated[Floats, HORIZON]
    """For each past round, the fading correlation of the moves before it with the latest moves."""


class GeometricState(Record):
    newest: int
    sides: Annotated[list[MovePoints], len(SIDES)]
    pooling: PoolingState
    evasion: EvasionState


@kernel
def geometric_step(match: MatchState, settings: GeometricSettings, state: GeometricState) -> int:
    if match.played > 0:
        correlate(match, settings.pooling, state.pooling)
        state.newest = (state.newest - 1) % HORIZON
        reach = min(match.played - 1, settings.horizon)
        _note_move(state.sides[THEIRS], state.newest, reach, match.their_last, settings.decay)
        _note_move(state.sides[MINE], state.newest, reach, match.my_last, settings.decay)
        for view in range(settings.pooling.n_models // 2):
            _guess_by_similarity(settings.views[view], settings.recency[:reach], state, 2 * view)
    return evade(match, settings.evasion, state.evasion, pooled_move(match, settings.pooling, state.pooling))


@vector_kernel
def _note_move(side: MovePoints, newest: int, reach: int, move: int, decay: float) -> None:
    side.x[newest] = side.x[newest + HORIZON] = MOVE_X[move]
    side.y[newest] = side.y[newest + HORIZON] = MOVE_Y[move]
    kept = np.float32(decay)
    x, y = MOVE_X[move] * (ONE - kept), MOVE_Y[move] * (ONE - kept)
    past_x, past_y = side.x[newest + 1 :], side.y[newest + 1 :]
    for ago in range(reach):
        side.similarity_x[ago] = kept * side.similarity_x[ago] + x * past_x[ago] + y * past_y[ago] + LEAST
        side.similarity_y[ago] = kept * side.similarity_y[ago] + y * past_x[ago] - x * past_y[ago] + LEAST


@vector_kernel
def _guess_by_similarity(view: SimilarityView, recency: Floats, state: GeometricState, model: int) -> None:
    """Two guesses: at their move, and at mine."""
    theirs, mine, newest = state.sides[THEIRS], state.sides[MINE], state.newest
    their_xs, their_ys, my_xs, my_ys = theirs.x[newest:], theirs.y[newest:], mine.x[newest:], mine.y[newest:]
    share = np.float32(view.their_share)
    lowest, turn = (-ONE, ONE) if view.rotates else (ZERO, ZERO)
    their_x = their_y = my_x = my_y = ZERO
    total = LEAST * LEAST
    for ago in range(len(recency)):
        x = max(share * theirs.similarity_x[ago] + (ONE - share) * mine.similarity_x[ago], lowest)
        y = turn * (share * theirs.similarity_y[ago] + (ONE - share) * mine.similarity_y[ago])
        weight = x * x + y * y + LEAST
        weight *= weight
        weight *= weight
        weight *= weight * recency[ago]
        x, y, total = x * weight, y * weight, total + weight
        their_x += x * their_xs[ago] - y * their_ys[ago]
        their_y += x * their_ys[ago] + y * their_xs[ago]
        my_x += x * my_xs[ago] - y * my_ys[ago]
        my_y += x * my_ys[ago] + y * my_xs[ago]
    state.pooling.x[model], state.pooling.y[model] = their_x / total, their_y / total
    state.pooling.x[model + 1], state.pooling.y[model + 1] = my_x / total, my_y / total
