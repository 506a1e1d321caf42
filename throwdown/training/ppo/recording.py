"""Playing one of the learner's rounds, and writing it in the rollout."""

from typing import Any

from throwdown.agents.guard.stage_game import StageGame
from throwdown.compiled.jit import kernel, plain_or_compiled
from throwdown.compiled.records import Doubles
from throwdown.envs.batched_matches import BatchedMatches, MatchSlot, play_slot, thrown_move
from throwdown.game.referee import DYNAMITE, MatchState, utility
from throwdown.support.seeds import derive_seed
from throwdown.training.ppo.rollout import UNKNOWN, Rollout


def seed_learner(matches: BatchedMatches, index: int) -> None:
    matches.states["random_state"][index] = derive_seed(matches.opponents[index].seed, "learner")


@plain_or_compiled
def ends_unforeseen(has_replies: bool, played: Any, rounds: Any) -> Any:
    """Whether a match has run out of rounds, for a learner that is not shown how many there are.

    It is then valued as if it went on (Pardo et al., 2018). Otherwise the learner would gain by counting to the end.
    """
    return has_replies & (played == rounds)


@kernel
def play_and_record(
    action: int,
    mix: Doubles,
    stage_game: StageGame,
    slot: MatchSlot,
    state: MatchState,
    rollout: Rollout,
    place: tuple[int, int],
    match_bonus: float,
    all_action: bool,
) -> bool:
    """Play a move drawn from the mix. `place` is the match and the step. Says whether the match has ended."""
    index, step = place
    if state.has_dynamite:
        rollout.masks[index, step, DYNAMITE] = state.my_sticks > 0
    rollout.actions[index, step], rollout.probs[index, step] = action, mix[action]

    before = utility(state)
    ended = play_slot(slot, state, action, match_bonus)

    theirs = thrown_move(slot, state)
    expected_payoff = 0.0
    for move in range(state.moves):
        payoff = 0.0 if theirs == UNKNOWN else stage_game.gain[move, theirs]
        rollout.payoffs[index, step, move] = payoff
        expected_payoff += mix[move] * payoff
    bonus = slot.reward - (utility(state) - before)
    rollout.opponent_moves[index, step] = theirs
    rollout.rewards[index, step] = expected_payoff + bonus if all_action else slot.reward
    rollout.cut_values[index, step] = 0
    return ended
