"""The one referee. Every engine, environment and export scores a round with `score_round`.

These are plain functions over a plain record, so they run as they stand in Python and in compiled code.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.records import Doubles, Floats, Record
from throwdown.game.splitmix import INCREMENT, unit_interval

MAX_MOVES = 25
MAX_PLANES = MAX_MOVES // 2
ROCK, PAPER, SCISSORS, DYNAMITE, WATERBOMB = range(5)
# What a seat can hand in besides a move.
INVALID, FORFEIT = -1, -2
# `my_last` and `their_last` before the first round.
NO_MOVE = -1
LOSE, DRAW, WIN = -1, 0, 1
# Scores keep eight decimals. With more, the largest would overflow in `rounded`.
STEPS_A_POINT = 1e8
# Noise makes two draws a round from the match's secret seed. Those that end the match start beyond them all.
FIRST_END_DRAW = 2**40
# See `score_after_forfeit`.
ROUNDS_IN_KIND = 5


class MatchState(Record):
    """A match as one seat knows it. The other seat holds the mirror image."""

    # The rules; see `Rules`.
    rounds: int
    target: int
    sticks: int
    moves: int
    their_moves: int
    seat: int
    is_symmetric: bool
    has_dynamite: bool
    has_classic_moves: bool
    pays_both: bool
    is_zero_sum: bool
    scale: float
    noise: float
    end_chance: float
    min_rounds: int
    margin: int
    draw_points: float
    pot_grows: bool
    invalid_forfeits: bool
    overspending_forfeits: bool
    timeout_draws: bool

    played: int
    pot: int
    my_score: float
    their_score: float
    my_wins: int
    their_wins: int
    my_sticks: int
    their_sticks: int
    my_last: int
    their_last: int
    last_outcome: int
    i_forfeited: bool
    they_forfeited: bool
    over: bool
    # This seat's own generator, for compiled players.
    random_state: np.uint64
    # The secret behind the noise and the chance ending. Only the state that the match is scored in has it.
    noise_seed: int
    # The tables come last, so that the fields above share a few cache lines, and `payoffs` their page. Each seat's
    # payoffs are by its own move, then the other's.
    payoffs: Annotated[Doubles, MAX_MOVES, MAX_MOVES]
    their_payoffs: Annotated[Doubles, MAX_MOVES, MAX_MOVES]
    # Only compiled players get these, from `solving.solved`.
    value: float
    planes: int
    safe_mix: Annotated[Doubles, MAX_MOVES]
    their_safe_mix: Annotated[Doubles, MAX_MOVES]
    turns: Annotated[Floats, MAX_PLANES]
    points: Annotated[Floats, MAX_PLANES, 2, MAX_MOVES]


def outcome_of(mine: int, theirs: int) -> int:
    """Who wins in rock-paper-scissors and Dynamite. Their payoff tables are made from this."""
    if mine == theirs:
        return DRAW
    if mine == DYNAMITE:
        return LOSE if theirs == WATERBOMB else WIN
    if mine == WATERBOMB:
        return WIN if theirs == DYNAMITE else LOSE
    if theirs >= DYNAMITE:
        return WIN if theirs == WATERBOMB else LOSE
    return WIN if mine == (theirs + 1) % 3 else LOSE


def utility_of(pays_both: bool, my_score: float, their_score: float) -> float:
    """What a player plays for: its own score under `payoffs`, and its lead under `beats`."""
    return my_score if pays_both else my_score - their_score


def utility(state: MatchState) -> float:
    """This seat's utility so far."""
    return utility_of(state.pays_both, state.my_score, state.their_score)


def counted_as(state: MatchState, move: int, sticks_left: int, is_theirs: bool = False) -> int:
    """What the rules make of a move that was handed in: a move, INVALID or FORFEIT."""
    if move == FORFEIT:
        return FORFEIT
    if move < 0 or move >= (state.their_moves if is_theirs else state.moves):
        return FORFEIT if state.invalid_forfeits else INVALID
    if move == DYNAMITE and sticks_left == 0 and state.has_dynamite:
        return FORFEIT if state.overspending_forfeits else WATERBOMB
    return move


def losing_move(state: MatchState, against: int, is_theirs: bool) -> int:
    """What both players are told in place of an invalid move that only loses its round: the one that scores least.

    Two invalid moves both count as the move that scores least against itself.
    """
    worst, least = 0, np.inf
    payoffs = state.their_payoffs if is_theirs else state.payoffs
    for move in range(state.their_moves if is_theirs else state.moves):
        payoff = float(payoffs[move][against if against >= 0 else move])
        if payoff < least:
            worst, least = move, payoff
    return worst


def secret_draw(state: MatchState, number: int) -> float:
    """A number in [0, 1) that no player can foresee."""
    return unit_interval(np.multiply(np.uint64(state.noise_seed + number), INCREMENT))


def with_noise(state: MatchState, move: int, sticks_left: int, seat: int) -> int:
    """The move that is really thrown: with the chance `noise`, any legal one."""
    chance = secret_draw(state, 2 * state.played + seat)
    if move == INVALID or chance >= state.noise:
        return move
    if state.has_dynamite and sticks_left == 0:
        move = int(chance / state.noise * (state.moves - 1))
        return WATERBOMB if move == DYNAMITE else move
    return int(chance / state.noise * (state.their_moves if seat else state.moves))


def score_round(state: MatchState, mine: int, theirs: int) -> None:
    """Rule on the two moves that were handed in, add any noise, score them, and perhaps end the match by chance."""
    mine = counted_as(state, mine, state.my_sticks, False)
    theirs = counted_as(state, theirs, state.their_sticks, True)
    if mine == FORFEIT or theirs == FORFEIT:
        score_forfeit(state, mine == FORFEIT, theirs == FORFEIT)
        return
    if state.noise:
        mine, theirs = with_noise(state, mine, state.my_sticks, 0), with_noise(state, theirs, state.their_sticks, 1)
    settle(
        state,
        losing_move(state, theirs, False) if mine == INVALID else mine,
        losing_move(state, mine, True) if theirs == INVALID else theirs,
    )
    if state.end_chance or state.min_rounds:
        end_by_chance(state)


def end_by_chance(state: MatchState) -> None:
    """Without an `end_chance`, every length from `min_rounds` to `rounds` is as likely."""
    if not state.over and state.played >= state.min_rounds:
        chance = state.end_chance if state.end_chance > 0 else 1 / (state.rounds - state.played + 1)
        state.over = secret_draw(state, FIRST_END_DRAW + state.played) < chance


def settle(state: MatchState, mine: int, theirs: int) -> None:
    """Score two moves that the referee has already ruled on."""
    payoff = lead = float(state.payoffs[mine][theirs])
    if state.pays_both:
        their_payoff = float(state.their_payoffs[theirs][mine])
        lead -= their_payoff
        state.my_score += state.pot * payoff
        state.their_score += state.pot * their_payoff
    elif payoff > 0:
        state.my_score += state.pot * payoff
    elif payoff < 0:
        state.their_score -= state.pot * payoff
    else:
        state.my_score += state.draw_points
        state.their_score += state.draw_points
    # Whole and half points add up exactly.
    if not (state.has_classic_moves and (state.draw_points == 0.5 or state.draw_points == 0)):
        state.my_score, state.their_score = rounded(state.my_score), rounded(state.their_score)

    if lead > 0:
        state.last_outcome, state.pot = WIN, 1
        state.my_wins += 1
    elif lead < 0:
        state.last_outcome, state.pot = LOSE, 1
        state.their_wins += 1
    else:
        state.last_outcome, state.pot = DRAW, state.pot + 1 if state.pot_grows else 1
    state.my_last, state.their_last = mine, theirs
    if mine == DYNAMITE and state.my_sticks > 0:
        state.my_sticks -= 1
    if theirs == DYNAMITE and state.their_sticks > 0:
        state.their_sticks -= 1
    state.played += 1
    state.over = state.played >= state.rounds or target_reached(state)


def rounded(points: float) -> float:
    """Points without the error of binary fractions: ten wins of 0.1 must reach a target of 1."""
    return int(points * STEPS_A_POINT + (0.5 if points >= 0 else -0.5)) / STEPS_A_POINT


def score_forfeit(state: MatchState, mine: bool, theirs: bool) -> None:
    """End the match, and score the rounds that are left."""
    state.i_forfeited, state.they_forfeited, state.over = mine, theirs, True
    state.my_score = score_after_forfeit(state, state.my_score, mine, False)
    state.their_score = score_after_forfeit(state, state.their_score, theirs, True)


def score_after_forfeit(state: MatchState, score: float, forfeited: bool, is_theirs: bool) -> float:
    """Whoever forfeits gets nothing more, or under `payoffs` the worst if that is less, so that giving up never pays.

    In a zero-sum game a survivor gets the best payoff of every round left, or the target. Where both can gain, that
    would be a windfall, so it gets what it was likely to earn.
    """
    payoffs, last = (state.their_payoffs, state.their_last) if is_theirs else (state.payoffs, state.my_last)
    rows, columns = (state.their_moves, state.moves) if is_theirs else (state.moves, state.their_moves)
    best, worst, mean, in_kind = -np.inf, 0.0, 0.0, -np.inf
    for row in range(rows):
        for column in range(columns):
            payoff = float(payoffs[row][column])
            best, worst, mean = max(best, payoff), min(worst, payoff), mean + payoff / (rows * columns)
        if last in (NO_MOVE, row):
            in_kind = max(in_kind, float(payoffs[row][row]))
    if forfeited:
        return rounded(score + rounds_left(state) * worst) if state.pays_both else score
    if state.is_zero_sum:
        return float(state.target) if state.target else rounded(score + rounds_left(state) * best)
    # Its mean so far, with a few rounds more in which its last move is answered in kind, so that one lucky round does
    # not set the rate. Where the seats differ, no move is in kind.
    rate = (score + ROUNDS_IN_KIND * (in_kind if state.is_symmetric else mean)) / (state.played + ROUNDS_IN_KIND)
    likely = rounded(score + rounds_left(state) * rate)
    return min(likely, float(state.target)) if state.target else likely


def rounds_left(state: MatchState) -> float:
    """Up to the last round, or where the match ends by chance, as many as it would have lasted on average."""
    left, certain = float(state.rounds - state.played), float(max(state.min_rounds - state.played, 1))
    if state.end_chance > 0:
        return min(left, certain - 1 + 1 / state.end_chance)
    return min(left, (certain + left) / 2) if state.min_rounds else left


def target_reached(state: MatchState) -> bool:
    return state.target > 0 and max(state.my_score, state.their_score) >= state.target


def match_outcome(state: MatchState) -> int:
    """How a finished match ended for this seat. If both forfeit, both lose."""
    if state.i_forfeited or state.they_forfeited:
        return LOSE if state.i_forfeited else WIN
    net = state.my_score - state.their_score
    if net == 0 or rounded(abs(net)) < state.margin or (state.timeout_draws and not target_reached(state)):
        return DRAW
    return WIN if net > 0 else LOSE
