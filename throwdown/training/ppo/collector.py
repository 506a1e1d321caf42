"""What the collectors of rollouts share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from throwdown.agents.guard.stage_game import StageGame
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles
from throwdown.envs.reward import bonus_won, is_void
from throwdown.envs.slots import BatchedMatches, MatchSlot, play_slot, thrown_move
from throwdown.game.referee import DYNAMITE, MAX_MOVES, MatchState, rounded, utility
from throwdown.support.seeds import derive_seed
from throwdown.training.ppo.rollout import UNKNOWN, Rollout

Arrays = dict[str, np.ndarray]
Endings = list[dict[int, dict[str, Any]]]
"""For each step of a rollout, the info of each match that ended there, by the match's index."""


class Collector(ABC):
    """Plays one network's rollouts in our own batch of matches."""

    @abstractmethod
    def collect(self, rollout: Rollout) -> Endings:
        """Play on, and fill the rollout."""

    @abstractmethod
    def state_dict(self) -> Arrays:
        """What it remembers of the matches in play, for a checkpoint."""

    def load_state_dict(self, arrays: Arrays) -> None:  # noqa: B027
        """Take up those arrays of `state_dict` that were copies. A checkpoint has overwritten them all in place."""


class OpponentIndex:
    """A number for each opponent: first those whose family is given, then others as they are met."""

    def __init__(self, families: Mapping[str, str]) -> None:
        self._families = dict(families)
        self.numbers = {name: number for number, name in enumerate(families)}

    def record(self, rollout: Rollout, matches: BatchedMatches, index: int, step: int) -> None:
        """Note who is playing this match from this step on."""
        name = matches.opponents[index].entrant.name
        rollout.opponents[index, step:] = self.numbers.setdefault(name, len(self.numbers))

    def families(self) -> list[str]:
        """Each opponent's family, in the order of their numbers. Outside a league, it is the opponent's name."""
        return [self._families.get(name, name) for name in self.numbers]


def seed_learner(matches: BatchedMatches, index: int) -> None:
    matches.states["random_state"][index] = derive_seed(matches.opponents[index].seed, "learner")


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
    for move in range(rollout.masks.shape[2]):
        rollout.masks[index, step, move], rollout.payoffs[index, step, move] = move < state.moves, 0
    if state.has_dynamite:
        rollout.masks[index, step, DYNAMITE] = state.my_sticks > 0
    rollout.actions[index, step], rollout.probs[index, step] = action, mix[action]
    rollout.second_seat[index, step], rollout.last_moves[index, step, 0] = state.seat == 2, _joint_move(state)

    before = utility(slot.mirror)
    ended = play_slot(slot, state, action, match_bonus)
    rollout.last_moves[index, step, 1] = _joint_move(state)
    rollout.opponent_rewards[index, step] = 0 if is_void(state) else _in_units(utility(slot.mirror) - before, state)

    theirs = thrown_move(slot, state)
    expected_payoff = 0.0
    for move in range(state.moves):
        payoff = 0.0 if theirs == UNKNOWN else _in_units(stage_game.gain[move, theirs], state)
        rollout.payoffs[index, step, move] = payoff
        expected_payoff += mix[move] * payoff
    bonus = _in_units(bonus_won(state, match_bonus), state)
    rollout.opponent_moves[index, step] = theirs
    rollout.rewards[index, step] = expected_payoff + bonus if all_action else _in_units(slot.reward, state)
    rollout.cut_values[index, step] = 0
    return ended


@kernel
def _joint_move(state: MatchState) -> int:
    return 1 + state.my_last * MAX_MOVES + state.their_last if state.played else 0


@kernel
def _in_units(points: float, state: MatchState) -> float:
    """Rounded, so that every multiple of a table teaches the very same."""
    return rounded(points / state.scale)
