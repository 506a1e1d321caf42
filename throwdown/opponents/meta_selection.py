"""Meta-selection over many predictors, after Dan Egnor's Iocaine Powder and the ensembles that followed it.

Each guess gives three strategies: its favourite move, that move's counter, and the counter to their counter. Several
selectors each back the strategies that have paid by its own measure; a second level then picks among the selectors,
again at those three levels.
"""

from typing import Annotated

import numpy as np

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Doubles, Floats, Record
from throwdown.engine.chance import below, uniform
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.opponents.responses import counter, random_move, their_counter
from throwdown.predictors.guesses import HEIGHT, Guesses, favour

MAX_MEMBERS = 160
MAX_SELECTORS = 12
ABSTAIN = -1
TIE = 1e-6


class Selector(Record):
    decay: float
    drops_losers: bool
    """A strategy's score goes back to zero when it loses."""
    votes: bool
    """Every strategy in credit has a say, in place of the best alone."""
    mirrors: bool
    """Scores against my own moves, to find the strategy that the opponent would choose."""


class MetaSelection(Record):
    first: int
    count: int
    n_selectors: int
    selectors: Annotated[list[Selector], MAX_SELECTORS]
    top_decay: float
    caution: float
    """It plays at random unless the best selector's score is above this."""


class SelectionScores(Record):
    picks: Annotated[Bytes, MAX_MEMBERS]
    scores: Annotated[Floats, MAX_SELECTORS, MAX_MEMBERS, 3]
    selector_picks: Annotated[Bytes, MAX_SELECTORS]
    selector_scores: Annotated[Floats, MAX_SELECTORS, 3]
    levels: Annotated[Bytes, MAX_MOVES, 3]
    """The move that each pick stands for at each level. Ties between counters are settled once for the match."""
    gains: Annotated[Doubles, 2, MAX_MOVES, 3]
    """What those got against their last move, and against mine."""
    backing: Annotated[Floats, MAX_MOVES]
    leanings: Annotated[Doubles, MAX_MOVES]


@kernel
def select_move(selection: MetaSelection, state: SelectionScores, guesses: Guesses, match: MatchState) -> int:
    """A plain move, from guesses that are up to date. Call it once a round."""
    picks, selector_picks = state.picks[: selection.count], state.selector_picks[: selection.n_selectors]
    size, came = guesses.past.game.n_moves, (match.their_last, match.my_last)
    for move in range(size):
        if match.played == 0:
            state.levels[move, 0], state.levels[move, 1] = move, counter(match, move)
            state.levels[move, 2] = counter(match, their_counter(match, move))
        for side in range(2):
            for level in range(3):
                state.gains[side, move, level] = match.payoffs[state.levels[move, level]][came[side]] / match.scale
    for index in range(selection.n_selectors):
        selector = selection.selectors[index]
        if 0 <= came[int(selector.mirrors)] < size:
            _score(
                state.scores[index], picks, state.gains[int(selector.mirrors)], selector.decay, selector.drops_losers
            )
    if 0 <= match.their_last < size:
        _score(state.selector_scores, selector_picks, state.gains[0], selection.top_decay, False)

    for member in range(selection.count):
        picks[member] = pick_of(guesses, selection.first + member, match, state.leanings[:size])
    for index in range(selection.n_selectors):
        if selection.selectors[index].votes:
            selector_picks[index] = _vote(state.scores[index], picks, state.levels, state.backing[:size])
        else:
            selector_picks[index] = _best(state.scores[index], picks, state.levels, -1e9)
    if selection.n_selectors == 1 and selection.caution < 0:
        move = int(selector_picks[0])
    else:
        move = _best(state.selector_scores, selector_picks, state.levels, selection.caution)
    return move if 0 <= move < match.moves else random_move(match)


@kernel
def pick_of(guesses: Guesses, guess: int, match: MatchState, room: Doubles) -> int:
    """The move that a guess favours; see `favourite`."""
    if match.has_classic_moves:
        return likeliest(match, guesses.x[guess], guesses.y[guess])
    for move in range(len(room)):
        room[move] = favour(guesses, guess, move, match)
    return favourite(match, room)


@kernel
def favourite(match: MatchState, leanings: Doubles) -> int:
    """The move with the highest leaning, with ties broken at random; ABSTAIN if all are level."""
    highest, ties = leanings[0], 0
    for leaning in leanings:
        highest = max(highest, leaning)
    for leaning in leanings:
        ties += leaning > highest - TIE
    if ties == len(leanings):
        return ABSTAIN
    chosen = below(match, ties) if ties > 1 else 0
    for step in range(len(leanings)):
        move = len(leanings) - step if step else 0
        chosen -= leanings[move] > highest - TIE
        if chosen < 0:
            return move
    return ABSTAIN


@kernel
def likeliest(match: MatchState, x: float, y: float) -> int:
    """`favourite` for rock-paper-scissors, in the few steps that a hundred guesses a round can afford."""
    if abs(x) + abs(y) < TIE:
        return ABSTAIN
    other, other_weight = 1 if y > 0 else 2, HEIGHT * abs(y) - 0.5 * x
    if abs(y) < TIE:
        return 0 if x > 0 else 1 + int(uniform(match) < 0.5)
    if abs(other_weight - x) < TIE:
        return 0 if uniform(match) < 0.5 else other
    return 0 if x > other_weight else other


@kernel
def _score(scores: Floats, picks: Bytes, gains: Doubles, decay: float, drops_losers: bool) -> None:
    for member in range(len(picks)):
        if picks[member] != ABSTAIN:
            for level in range(3):
                payoff = gains[np.uint8(picks[member]), level]
                kept = 0.0 if drops_losers and payoff < 0 else decay * scores[member, level] + payoff
                scores[member, level] = kept + 1e-12


@kernel
def _best(scores: Floats, picks: Bytes, levels: Bytes, floor: float) -> int:
    move = ABSTAIN
    for member in range(len(picks)):
        if picks[member] != ABSTAIN:
            for level in (1, 2, 0):
                if scores[member, level] > floor:
                    floor, move = scores[member, level], int(levels[picks[member], level])
    return move


@kernel
def _vote(scores: Floats, picks: Bytes, levels: Bytes, backing: Floats) -> int:
    for move in range(len(backing)):
        backing[move] = 0
    for member in range(len(picks)):
        if picks[member] != ABSTAIN:
            for level in range(3):
                credit = max(0.0, scores[member, level])
                backing[np.uint8(levels[np.uint8(picks[member]), level])] += credit * credit * credit
    best = 0
    for move in range(len(backing)):
        if backing[move] > backing[best]:
            best = move
    return best
