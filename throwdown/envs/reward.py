"""The reward, for the Python environments and the compiled ones alike."""

from throwdown.compiled.jit import plain_or_compiled
from throwdown.game import referee
from throwdown.game.referee import DYNAMITE, NO_MOVE, WATERBOMB, MatchState


@plain_or_compiled
def bonus_won(state: MatchState, match_bonus: float) -> float:
    """What a round pays this seat besides the change in its utility. The other seat gets the negative."""
    if state.over and not (state.i_forfeited and state.they_forfeited):
        return match_bonus * referee.match_outcome(state)
    return 0.0


@plain_or_compiled
def move_payoff(state: MatchState, mine: int, theirs: int, pot: int, sticks: int) -> float:
    """What my move would have scored against theirs, with the pot and the sticks that the round began with."""
    counted = WATERBOMB if mine == DYNAMITE and sticks == 0 and state.has_dynamite else mine
    return 0.0 if theirs == NO_MOVE else pot * state.payoffs[counted, theirs]
