"""What a policy sees before each round, as a flat vector. docs/environments.md lists its parts."""

import math
from typing import Annotated

import numpy as np

from throwdown.agents.guard.stage_game import StageGame
from throwdown.agents.replies import Replies, observe_replies
from throwdown.compiled.jit import kernel, plain_or_compiled, vector_kernel
from throwdown.compiled.records import Bytes, Floats, Record
from throwdown.game.moves import cooperative_move
from throwdown.game.referee import DYNAMITE, MatchState, rounded, utility
from throwdown.predictors.bank import Bank, update_bank
from throwdown.predictors.guesses import ONE, ZERO, rotate
from throwdown.predictors.plan import MAX_GUESSES, THEIR_LAGS, BankPlan
from throwdown.predictors.symbols import progress

MAX_LAST_MOVES = 32
FEATURE_LIMIT = 10.0
GAIN_SCALE = 0.25
PRIOR_SCALE = 0.25
# Equilibrium rules some moves out; the policy and its forecast must still be able to reach them.
PRIOR_FLOOR, TABLE_FLOOR = 0.005, 0.3
SHORT_VOTE = np.float32(0.05)
FORM_FEATURES = 8
TABLE_FEATURES = 6


class Layout(Record):
    """Where each part of the observation starts. "moves" has only the first two, and "replies" its own second."""

    moves: int
    """How many it has room for. A match may have fewer."""
    any_table: bool
    has_dynamite: bool
    has_replies: bool
    in_units: bool
    last_moves: int
    n_votes: int
    recent: int
    standing: int
    seat: int
    table: int
    form: int
    lengths: int
    agreement: int
    votes: int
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
    first_input: int
    inputs: int
    """The part that the built-in network's first layer reads."""


class Recent(Record):
    moves: Annotated[Bytes, MAX_LAST_MOVES, 2]
    """Mine and theirs, newest first."""
    form: Annotated[Floats, FORM_FEATURES]
    replies: Replies


plain_or_compiled(cooperative_move)


@kernel
def observe_moves(layout: Layout, recent: Recent, match: MatchState, frame: int, features: Floats) -> None:
    """The last moves, with classic ones counted from `frame`, and the state of the match. Call it once a round."""
    for lag in range(layout.last_moves - 1, 0, -1):
        recent.moves[lag, 0], recent.moves[lag, 1] = recent.moves[lag - 1, 0], recent.moves[lag - 1, 1]
    flip = int(layout.any_table and layout.has_replies and cooperative_move(match.payoffs) == 1)
    recent.moves[0, 0], recent.moves[0, 1] = match.my_last ^ flip, match.their_last ^ flip
    # A loop that counts from 0 needs no check for negative indices, and is several times quicker.
    one_hots = features[layout.recent : layout.standing]
    for index in range(len(one_hots)):
        one_hots[index] = 0
    for lag in range(layout.last_moves):
        for side in range(2):
            move = int(recent.moves[lag, side]) if lag < match.played else layout.moves
            if move < DYNAMITE and lag < match.played:
                move += 3 - frame if move < frame else -frame
            features[layout.recent + (2 * lag + side) * (layout.moves + 1) + move] = 1
    if layout.seat:
        features[layout.seat] = match.seat == 2
    if layout.has_replies:
        observe_replies(
            recent.replies, match.played, match.my_last ^ flip, match.their_last ^ flip, features[layout.standing :]
        )
        if layout.any_table:
            _write_table(layout, match, flip, features)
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
    """The bank's votes: by move, or in the classic form, rotated so that the opponent's last classic move is rock."""
    update_bank(plan, bank, match)
    if layout.any_table:
        observe_moves(layout, recent, match, int(np.int64(0)), features)
        _write_form(layout, recent, stage_game, match, features)
        _write_records(layout, bank, features)
        _write_any_votes(layout, bank, plan.guesses.n_guesses, match, features)
        if match.played == 0 or match.pot_grows:
            _write_stage_game(layout, stage_game, match, features)
        return
    # In a kernel, `int` alone would keep 32 bits, and `observe_moves` would be compiled for both widths.
    frame = int(np.int64(bank.guesses.past.symbols[THEIR_LAGS]))
    observe_moves(layout, recent, match, frame, features)
    _write_votes(layout, bank, plan.guesses.n_guesses, frame, features)
    _write_records(layout, bank, features)
    for move in range(3):
        features[layout.frame + move] = move == frame
    # The last vote again, unrotated, for policies that know nothing of the frame.
    last_vote = plan.guesses.n_guesses + layout.n_votes - 1
    features[layout.summary] = _clip(2 * bank.guesses.x[last_vote])
    features[layout.summary + 1] = _clip(2 * bank.guesses.y[last_vote])
    if match.has_dynamite:
        _write_stage_game(layout, stage_game, match, features)
        _write_habits(layout, plan, bank, features)


@vector_kernel
def _write_votes(layout: Layout, bank: Bank, first_vote: int, frame: int, features: Floats) -> None:
    two, limit = np.float32(2), np.float32(FEATURE_LIMIT)
    vote_x, vote_y = features[layout.vote_x :], features[layout.vote_y :]
    for vote in range(layout.n_votes):
        x, y = rotate(bank.guesses.x[first_vote + vote], bank.guesses.y[first_vote + vote], (3 - frame) % 3)
        vote_x[vote], vote_y[vote] = min(max(two * x, -limit), limit), min(max(two * y, -limit), limit)


@vector_kernel
def _write_any_votes(layout: Layout, bank: Bank, first_vote: int, match: MatchState, features: Floats) -> None:
    """How far each vote leans toward each move, how sure it is, and how well it agrees with the last."""
    guesses, count, limit = bank.guesses, layout.n_votes, np.float32(FEATURE_LIMIT)
    lengths, agreement, votes = features[layout.lengths :], features[layout.agreement :], features[layout.votes :]
    for plane in range(match.planes):
        first, kept = np.uint32(plane * MAX_GUESSES + first_vote), np.float32(plane > 0)
        last_x, last_y = guesses.x[first + count - 1], guesses.y[first + count - 1]
        for vote in range(count):
            x, y = guesses.x[first + vote], guesses.y[first + vote]
            lengths[vote] = kept * lengths[vote] + x * x + y * y
            agreement[vote] = kept * agreement[vote] + x * last_x + y * last_y
        for move in range(match.their_moves):
            row, move_x, move_y = votes[move * count :], match.points[plane, 0, move], match.points[plane, 1, move]
            for vote in range(count):
                leaning = kept * row[vote] + guesses.x[first + vote] * move_x + guesses.y[first + vote] * move_y
                row[vote] = min(max(leaning, -limit), limit)
    for vote in range(count):
        length = np.sqrt(max(lengths[vote], ZERO))
        lengths[vote] = min(length + length, limit)
        agreement[vote] = min(max(agreement[vote] / (length + SHORT_VOTE), -limit), limit)


@kernel
def _write_form(layout: Layout, recent: Recent, stage_game: StageGame, match: MatchState, features: Floats) -> None:
    """The size of the game, and how the match has lately gone, at a few rates of forgetting."""
    form = recent.form
    if match.played > 0:
        gained = _clip(stage_game.gain[match.my_last, match.their_last] / (match.pot * match.scale)) / 2
        for index in range(5):
            form[index] += (gained * 2 ** (index / 2) - form[index]) / 3**index
        form[5] += (int(recent.moves[0, 1] == recent.moves[min(1, layout.last_moves - 1), 1]) - form[5]) / 3
    form[6], form[7] = math.log(match.their_moves / 3), 3 / match.their_moves - 1
    for index in range(FORM_FEATURES):
        features[layout.form + index] = _clip(form[index])


@kernel
def _write_table(layout: Layout, match: MatchState, flip: int, features: Floats) -> None:
    """A table of two moves, with cooperation first and counted from what that pays; the noise; and the moves' order."""
    table = features[layout.table :]
    for cell in range(1, 4):
        payoff = match.payoffs[cell // 2 ^ flip][cell % 2 ^ flip] - match.payoffs[flip][flip]
        table[cell - 1] = rounded(payoff / match.scale) / 2
    table[3], table[4], table[5] = 4 * match.noise, match.noise / (match.noise + 0.02), flip


@vector_kernel
def _write_records(layout: Layout, bank: Bank, features: Floats) -> None:
    two, evidence = np.float32(2), features[layout.evidence :]
    # Agents were trained on `predictors` with no limit, which only a leader's evidence reaches.
    limit = np.float32(FEATURE_LIMIT if layout.any_table else np.inf)
    for vote in range(layout.n_votes):
        evidence[vote] = min(np.sqrt(np.sqrt(bank.evidence[vote] + ONE)) - ONE, limit)
    for horizon in range(2):
        paid = features[layout.paid + horizon * layout.n_votes :]
        for vote in range(layout.n_votes):
            deviations = bank.paid[horizon, vote] / np.sqrt(bank.staked[horizon, vote] + ONE / two)
            paid[vote] = two * deviations / (two + abs(deviations))


@kernel
def _write_stage_game(layout: Layout, stage_game: StageGame, match: MatchState, features: Floats) -> None:
    """A move that this match lacks gets the lowest prior that there is."""
    floor, unit = (PRIOR_FLOOR, 1.0) if match.has_dynamite else (TABLE_FLOOR / match.moves, match.scale * match.pot)
    for mine in range(layout.moves):
        prior, their_prior = stage_game.safe_mix[mine] + floor, stage_game.their_safe_mix[mine] + floor
        features[layout.prior + mine] = PRIOR_SCALE * math.log(prior) if mine < match.moves else -FEATURE_LIMIT
        features[layout.their_prior + mine] = (
            PRIOR_SCALE * math.log(their_prior) if mine < match.their_moves else -FEATURE_LIMIT
        )
        for theirs in range(layout.moves):
            gain = stage_game.gain[mine, theirs] if mine < match.moves and theirs < match.their_moves else 0.0
            features[layout.gain + layout.moves * mine + theirs] = _clip(GAIN_SCALE * gain / unit)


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
