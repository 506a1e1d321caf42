"""The reward, for the Python environments and the compiled ones alike."""

from numba.extending import register_jitable

from throwdown.game import referee
from throwdown.game.referee import MatchState


@register_jitable
def round_reward(state: MatchState, lead_before: float, match_bonus: float) -> float:
    """What the round just scored gave this seat. The other's reward is its negative."""
    reward = state.my_score - state.their_score - lead_before
    if state.over and not (state.i_forfeited and state.they_forfeited):
        reward += match_bonus * referee.match_outcome(state)
    return reward
