"""Meta-selection in any game: each predictor's move, its counter, that one's counter and so on, scored as they go."""

from typing import Annotated

from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Floats, Record
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.opponents.general.predictors import MAX_PREDICTORS, Predictions
from throwdown.opponents.responses import any_highest

LEVELS = 4
MAX_RATES = 3
NO_PICK = -1


class LevelSelection(Record):
    first: int
    count: int
    """It chooses among this many predictors, from `first` on."""
    counters: Annotated[Bytes, MAX_MOVES]
    n_rates: int
    decays: Annotated[Floats, MAX_RATES]
    """The scores are kept at each of these rates, and each rate backs its best strategy."""
    top_decay: float
    caution: float
    """It gives no move unless the best rate's own score is above this."""


class LevelScores(Record):
    picks: Annotated[Bytes, MAX_PREDICTORS * LEVELS]
    scores: Annotated[Floats, MAX_RATES, MAX_PREDICTORS * LEVELS]
    rate_picks: Annotated[Bytes, MAX_RATES]
    rate_scores: Annotated[Floats, MAX_RATES]


@kernel
def select_level(match: MatchState, selection: LevelSelection, state: LevelScores, predictions: Predictions) -> int:
    """A move or NO_PICK, from predictions that are up to date. Call it once a round."""
    picks, rate_picks = state.picks[: selection.count * LEVELS], state.rate_picks[: selection.n_rates]
    if match.played > 0:
        for rate in range(selection.n_rates):
            _score_picks(match, state.scores[rate], picks, selection.decays[rate])
        _score_picks(match, state.rate_scores, rate_picks, selection.top_decay)
    for member in range(selection.count):
        evidence = predictions.evidence[selection.first + member][: match.moves]
        move = any_highest(match, evidence)
        has_idea = evidence[move] > 0
        for level in range(LEVELS):
            picks[member * LEVELS + level] = move if has_idea else NO_PICK
            move = int(selection.counters[move])
    for rate in range(selection.n_rates):
        rate_picks[rate] = _best_pick(state.scores[rate], picks, -1e9)
    return _best_pick(state.rate_scores, rate_picks, selection.caution)


@kernel
def _score_picks(match: MatchState, scores: Floats, picks: Bytes, decay: float) -> None:
    for index in range(len(picks)):
        if picks[index] != NO_PICK:
            # The small constant keeps a fading score from becoming subnormal, which is slow.
            scores[index] = decay * scores[index] + match.payoffs[picks[index]][match.their_last] + 1e-12


@kernel
def _best_pick(scores: Floats, picks: Bytes, floor: float) -> int:
    move = NO_PICK
    for index in range(len(picks)):
        if scores[index] > floor and picks[index] != NO_PICK:
            floor, move = scores[index], int(picks[index])
    return move
