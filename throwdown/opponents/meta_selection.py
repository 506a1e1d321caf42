"""Meta-selection over many predictors, after Dan Egnor's Iocaine Powder and the ensembles that followed it.

Each guess gives three strategies, one for each rotation. Several selectors each back the strategies that have paid
by its own measure; a second level then picks among the selectors, again under three rotations.
"""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Floats, Record
from throwdown.engine.chance import random_classic, uniform
from throwdown.game.referee import MatchState
from throwdown.predictors.guesses import HEIGHT, Guesses

MAX_MEMBERS = 160
MAX_SELECTORS = 12
ABSTAIN = -1
# By (rotation + a strategy's pick - the move that came) mod 3.
PAYOFF = (0.0, 1.0, -1.0, 0.0, 1.0)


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
    backing: Annotated[Floats, 3]


@kernel
def select_move(selection: MetaSelection, state: SelectionScores, guesses: Guesses, match: MatchState) -> int:
    """A classic move, from guesses that are up to date. Call it once a round."""
    picks, selector_picks = state.picks[: selection.count], state.selector_picks[: selection.n_selectors]
    for index in range(selection.n_selectors):
        selector = selection.selectors[index]
        came = match.my_last if selector.mirrors else match.their_last
        _score(state.scores[index], picks, came, selector.decay, selector.drops_losers)
    _score(state.selector_scores, selector_picks, match.their_last, selection.top_decay, False)

    for member in range(selection.count):
        picks[member] = likeliest(match, guesses.x[selection.first + member], guesses.y[selection.first + member])
    for index in range(selection.n_selectors):
        if selection.selectors[index].votes:
            selector_picks[index] = _vote(state.scores[index], picks, state.backing)
        else:
            selector_picks[index] = _best(state.scores[index], picks, -1e9)
    if selection.n_selectors == 1 and selection.caution < 0:
        move = int(selector_picks[0])
    else:
        move = _best(state.selector_scores, selector_picks, selection.caution)
    return random_classic(match) if move == ABSTAIN else move


@kernel
def likeliest(match: MatchState, x: float, y: float) -> int:
    """The move that a guess favours, with ties broken at random; ABSTAIN for no guess."""
    if abs(x) + abs(y) < 1e-6:
        return ABSTAIN
    other, other_weight = 1 if y > 0 else 2, HEIGHT * abs(y) - 0.5 * x
    if abs(y) < 1e-6:
        return 0 if x > 0 else 1 + int(uniform(match) < 0.5)
    if abs(other_weight - x) < 1e-6:
        return 0 if uniform(match) < 0.5 else other
    return 0 if x > other_weight else other


@kernel
def _score(scores: Floats, picks: Bytes, came: int, decay: float, drops_losers: bool) -> None:
    if not 0 <= came < 3:
        return
    for member in range(len(picks)):
        if picks[member] != ABSTAIN:
            gap = picks[member] - came if picks[member] >= came else picks[member] - came + 3
            for rotation in range(3):
                payoff = PAYOFF[gap + rotation]
                kept = 0.0 if drops_losers and payoff < 0 else decay * scores[member, rotation] + payoff
                scores[member, rotation] = kept + 1e-12


@kernel
def _best(scores: Floats, picks: Bytes, floor: float) -> int:
    move = ABSTAIN
    for member in range(len(picks)):
        if picks[member] != ABSTAIN:
            for rotation in (1, 2, 0):
                if scores[member, rotation] > floor:
                    floor, move = scores[member, rotation], (picks[member] + rotation) % 3
    return move


@kernel
def _vote(scores: Floats, picks: Bytes, backing: Floats) -> int:
    backing[0] = backing[1] = backing[2] = 0
    for member in range(len(picks)):
        if picks[member] != ABSTAIN:
            for rotation in range(3):
                credit = max(0.0, scores[member, rotation])
                backing[(picks[member] + rotation) % 3] += credit * credit * credit
    return 0 if backing[0] >= max(backing[1], backing[2]) else 1 if backing[1] >= backing[2] else 2
