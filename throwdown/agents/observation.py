"""What a policy sees before each round, as a flat vector. docs/environments.md lists its parts."""

import math
from typing import Annotated

import numpy as np

from throwdown.agents.guard.stage_game import StageGame
from throwdown.agents.replies import Replies, observe_replies
from throwdown.compiled.jit import kernel, vector_kernel
from throwdown.compiled.records import Bytes, Floats, Record
from throwdown.game.referee import DYNAMITE, MatchState, utility
from throwdown.predictors.bank import Bank, update_bank
from throwdown.predictors.guesses import ONE, rotate
from throwdown.predictors.plan import THEIR_LAGS, BankPlan
from throwdown.predictors.symbols import progress

MAX_LAST_MOVES = 32
FEATURE_LIMIT = 10.0
GAIN_SCALE = 0.25
PRIOR_SCALE = 0.25
# Equilibrium rules some moves out; the policy and its forecast must still be able to reach them.
PRIOR_FLOOR = 0.005


class Layout(Record):
    """Where each part of the observation starts. "moves" has only the first two, and "replies" its own second."""

    moves: int
    has_dynamite: bool
    has_replies: bool
    in_units: bool
    last_moves: int
    n_votes: int
    recent: int
    standing: int
    vote_x: int
    vote_y: int
    evidence: int
    paid: int
    frame: int
    summary: int
    gain: int
    prior: int
    their_prior: int
    habits: int
    length: int


class Recent(Record):
    moves: Annotated[Bytes, MAX_LAST_MOVES, 2]
    """Mine and theirs, newest first."""
    replies: Replies


@kernel
def observe_moves(layout: Layout, recent: Recent, match: MatchState, frame: int, features: Floats) -> None:
    """The last moves, with classic ones counted from `frame`, and the state of the match. Call it once a round."""
    for lag in range(layout.last_moves - 1, 0, -1):
        recent.moves[lag, 0], recent.moves[lag, 1] = recent.moves[lag - 1, 0], recent.moves[lag - 1, 1]
    recent.moves[0, 0], recent.moves[0, 1] = match.my_last, match.their_last
    # A loop that counts from 0 needs no check for negative indices, and is several times quicker.
    one_hots = features[layout.recent : layout.standing]
    for index in range(len(one_hots)):
        one_hots[index] = 0
    for lag in range(layout.last_moves):
        for side in range(2):
            move = int(recent.moves[lag, side]) if lag < match.played else match.moves
            if move < DYNAMITE and lag < match.played:
                move += 3 - frame if move < frame else -frame
            features[layout.recent + (2 * lag + side) * (match.moves + 1) + move] = 1
    if layout.has_replies:
        observe_replies(recent.replies, match, features[layout.standing :])
        return

    # Where both can gain, utility grows with every round, so it is measured against their number.
    gained, scale = (
        utility(match) / (match.scale if layout.in_units else 1),
        30 if match.is_zero_sum else match.played + 1,
    )
    features[layout.standing] = progress(match)
    features[layout.standing + 1] = gained / (abs(gained) + scale)
    features[layout.standing + 2] = match.played / (match.played + 20)
    if match.has_dynamite:
        features[layout.standing + 3] = min(match.pot, 12) / 4
        features[layout.standing + 4] = match.my_sticks / max(1, match.sticks)
        features[layout.standing + 5] = match.their_sticks / max(1, match.sticks)
        features[layout.standing + 6] = match.my_sticks > 0
        features[layout.standing + 7] = match.their_sticks > 0


@kernel
def observe_predictors(
    layout: Layout,
    plan: BankPlan,
    bank: Bank,
    recent: Recent,
    stage_game: StageGame,
    match: MatchState,
    features: Floats,
) -> None:
    """The bank's votes, rotated so that the opponent's last classic move is rock. Call it once a round."""
    update_bank(plan, bank, match)
    # In a kernel, `int` alone would keep 32 bits, and `observe_moves` would be compiled for both widths.
    frame = int(np.int64(bank.guesses.past.symbols[THEIR_LAGS]))
    observe_moves(layout, recent, match, frame, features)
    _write_votes(layout, bank, plan.guesses.n_guesses, frame, features)
    for move in range(3):
        features[layout.frame + move] = move == frame
    # The last vote again, unrotated, for policies that know nothing of the frame.
    last_vote = plan.guesses.n_guesses + layout.n_votes - 1
    features[layout.summary] = _clip(2 * bank.guesses.x[last_vote])
    features[layout.summary + 1] = _clip(2 * bank.guesses.y[last_vote])
    if match.has_dynamite:
        _write_stage_game(layout, stage_game, features)
        _write_habits(layout, plan, bank, features)


@vector_kernel
def _write_votes(layout: Layout, bank: Bank, first_vote: int, frame: int, features: Floats) -> None:
    two, limit = np.float32(2), np.float32(FEATURE_LIMIT)
    vote_x, vote_y, evidence = features[layout.vote_x :], features[layout.vote_y :], features[layout.evidence :]
    for vote in range(layout.n_votes):
        x, y = rotate(bank.guesses.x[first_vote + vote], bank.guesses.y[first_vote + vote], (3 - frame) % 3)
        vote_x[vote], vote_y[vote] = min(max(two * x, -limit), limit), min(max(two * y, -limit), limit)
        evidence[vote] = np.sqrt(np.sqrt(bank.evidence[vote] + ONE)) - ONE
    for horizon in range(2):
        paid = features[layout.paid + horizon * layout.n_votes :]
        for vote in range(layout.n_votes):
            deviations = bank.paid[horizon, vote] / np.sqrt(bank.staked[horizon, vote] + ONE / two)
            paid[vote] = two * deviations / (two + abs(deviations))


@kernel
def _write_stage_game(layout: Layout, stage_game: StageGame, features: Floats) -> None:
    for mine in range(5):
        features[layout.prior + mine] = PRIOR_SCALE * math.log(stage_game.safe_mix[mine] + PRIOR_FLOOR)
        features[layout.their_prior + mine] = PRIOR_SCALE * math.log(stage_game.their_safe_mix[mine] + PRIOR_FLOOR)
        for theirs in range(5):
            features[layout.gain + 5 * mine + theirs] = _clip(GAIN_SCALE * stage_game.gain[mine, theirs])


@kernel
def _write_habits(layout: Layout, plan: BankPlan, bank: Bank, features: Floats) -> None:
    """For each habit table, the log odds of dynamite and of water in the present context, and how sure they are."""
    for habit in range(plan.n_habits):
        source, start = plan.habit_source[habit], layout.habits + 3 * habit
        classic, dynamite, water = (
            bank.guesses.counts[0, source],
            bank.guesses.counts[1, source],
            bank.guesses.counts[2, source],
        )
        total = float(classic + dynamite + water)
        features[start] = _clip(0.3 * math.log((dynamite + 0.2) / (classic + water + 0.2)))
        features[start + 1] = _clip(0.3 * math.log((water + 0.2) / (classic + dynamite + 0.2)))
        features[start + 2] = total / (total + 4)


@kernel
def _clip(value: float) -> float:
    return min(max(float(value), -FEATURE_LIMIT), FEATURE_LIMIT)
