"""The reward and the end of an episode, for the Python environments and the compiled ones alike."""

from throwdown.compiled.jit import plain_or_compiled
from throwdown.game import referee
from throwdown.game.referee import DYNAMITE, NO_MOVE, WATERBOMB, MatchState


@plain_or_compiled
def bonus_won(state: MatchState, match_bonus: float) -> float:
    """What a round pays this seat besides the change in its utility. The other seat gets the negative."""
    if state.over and not (state.i_forfeited and state.they_forfeited) and not is_void(state):
        return match_bonus * referee.match_outcome(state)
    return 0.0


@plain_or_compiled
def is_void(state: MatchState) -> bool:
    """Whether the opponent has forfeited a game in which both can gain. The learner did nothing to earn the rest."""
    return state.they_forfeited and not state.is_zero_sum


@plain_or_compiled
def is_cut_short(state: MatchState, hides_length: bool) -> bool:
    """Whether an episode that has ended did so in a way that is no part of the game as its learner sees it.

    It is then valued as if it went on (Pardo et al., 2018). Otherwise the learner would gain by counting to the end.
    """
    return not state.over or is_void(state) or (hides_length and state.played == state.rounds)


@plain_or_compiled
def move_payoff(state: MatchState, mine: int, theirs: int, pot: int, sticks: int) -> float:
    """What my move would have scored against theirs, with the pot and the sticks that the round began with."""
    counted = WATERBOMB if mine == DYNAMITE and sticks == 0 and state.has_dynamite else mine
    return 0.0 if theirs == NO_MOVE else pot * state.payoffs[counted, theirs]
