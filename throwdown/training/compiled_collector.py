"""Rollouts in compiled code.

Each match plays its whole sequence at once, with the very kernel that plays in a tournament. That keeps its
predictors in the processor's cache, and takes half the time of stepping all matches a round at a time.
"""

from typing import Annotated, Any

import numpy as np

from throwdown.agents.agent import Agent
from throwdown.agents.entrant import AgentEntrant
from throwdown.agents.forward import MAX_WIDTH, VALUE
from throwdown.agents.mind import Brain, Mind, think
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Floats, Record
from throwdown.envs.tables import Table, Tables, play_table
from throwdown.game import referee
from throwdown.game.referee import DYNAMITE, MatchState
from throwdown.opponents.chance import weighted
from throwdown.support.seeds import derive_seed
from throwdown.support.threads import Crew, split
from throwdown.training.network import Network
from throwdown.training.rollout import UNKNOWN, Rollout

PARTS_A_WORKER = 16
"""Opponents differ in cost, so equal halves would leave one worker waiting."""


class Pupil(Record):
    """The learner at one table. Between rollouts it has already thought about its next round."""

    step: int
    thought: bool
    ended: bool
    state_before: Annotated[Floats, 2, MAX_WIDTH]
    """The core's hidden state and cell before that thought."""
    mind: Mind


class CompiledCollector:
    def __init__(self, tables: Tables, blank: Agent, all_action: bool, crew: Crew) -> None:
        self.tables, self.all_action, self.crew = tables, all_action, crew
        self.entrant = AgentEntrant(blank, max_loss=None)
        brain: Any = self.entrant.brain(tables.rules)
        self._brains = brain.base  # An array is quicker to pass than a lone record.
        self.pupils: Any = np.zeros(len(tables), Pupil.dtype)
        self._bytes = self.pupils.view(np.uint8).reshape(len(tables), -1)
        for index in range(len(self.tables)):
            self._forget(index, 0)

    def collect(self, network: Network, rollout: Rollout) -> list[dict[int, dict[str, Any]]]:
        """Fill the rollout. For each of its steps, gives the info of the matches that ended there."""
        self.entrant.set_weights(network.export_weights())
        parts, _, hidden = rollout.opening_states.shape
        rollout.opening_states[:] = self.pupils["state_before"][:, :parts, :hidden].swapaxes(0, 1)
        self.pupils["step"] = 0
        steps, ended, length = self.pupils["step"], self.pupils["ended"], rollout.actions.shape[1]
        endings: list[dict[int, dict[str, Any]]] = [{} for _ in range(length)]

        parts_of_work = split(len(self.tables), PARTS_A_WORKER * self.crew.workers)
        self.crew.map(lambda part: self._advance(rollout, *part, False), parts_of_work)
        # What is left needs Python: new matches, and opponents that are not compiled.
        for index in np.flatnonzero(ended | (steps < length)).tolist():
            while ended[index] or steps[index] < length:
                if ended[index]:
                    endings[steps[index] - 1][index] = self.tables.end_match(index).info()
                    self.tables.start_match(index)
                    self._forget(index, steps[index])
                    self._advance(rollout, index, index + 1, False)
                else:
                    self.tables.ask(index)
                    self._advance(rollout, index, index + 1, True)
                    self.tables.tell(index)
        return endings

    def _advance(self, rollout: Rollout, start: int, stop: int, asked: bool) -> None:
        arrays = self._brains, self.pupils, self.tables.records, self.tables.states
        _advance(*arrays, rollout, self.tables.match_bonus, self.all_action, start, stop, asked)

    def _forget(self, index: int, step: int) -> None:
        self._bytes[index] = 0
        self.pupils["step"][index] = step
        self.tables.states["random_state"][index] = derive_seed(self.tables.opponents[index].seed, "learner")


@kernel
def _advance(
    brains: list[Brain],
    pupils: list[Pupil],
    tables: list[Table],
    states: list[MatchState],
    rollout: Rollout,
    match_bonus: float,
    all_action: bool,
    start: int,
    stop: int,
    asked: bool,
) -> None:
    """Play on at each table until its sequence or its match ends, or a Python opponent must be asked for a move."""
    for index in range(start, stop):
        pupil, table, state = pupils[index], tables[index], states[index]
        while not pupil.ended:
            if not pupil.thought:
                _think(brains[0], pupil, state)
            rollout.values[index, pupil.step] = pupil.mind.activity.outputs[VALUE]
            rollout.starts[index, pupil.step] = state.played == 0
            if pupil.step == rollout.actions.shape[1] or not (table.opponent.step or asked):
                break
            _play(pupil, table, state, rollout, index, match_bonus, all_action)
            asked = False


@kernel
def _think(brain: Brain, pupil: Pupil, state: MatchState) -> None:
    activity, first = pupil.mind.activity, brain.network.encoder.outputs
    for unit in range(brain.network.head.inputs - first):
        pupil.state_before[0, unit], pupil.state_before[1, unit] = activity.trunk[first + unit], activity.cell[unit]
    think(brain, pupil.mind, state)
    pupil.thought = True


@kernel
def _play(
    pupil: Pupil, table: Table, state: MatchState, rollout: Rollout, index: int, match_bonus: float, all_action: bool
) -> None:
    step, activity = pupil.step, pupil.mind.activity
    features, mix = rollout.features[index, step], activity.mix[: state.moves]
    for feature in range(len(features)):
        features[feature] = activity.features[feature]
    if state.moves > 3:
        rollout.masks[index, step, DYNAMITE] = state.my_sticks > 0
    action = weighted(state, mix)
    rollout.actions[index, step], rollout.chances[index, step] = action, mix[action]

    lead, their_sticks = state.my_score - state.their_score, state.their_sticks
    pupil.ended = play_table(table, state, action, match_bonus)
    pupil.step, pupil.thought = step + 1, False

    theirs = max(UNKNOWN, referee.counted_as(state, table.their_move, their_sticks))
    expected_payoff = 0.0
    for move in range(state.moves):
        payoff = 0.0 if theirs == UNKNOWN else pupil.mind.stakes.gain[move, theirs]
        rollout.payoffs[index, step, move] = payoff
        expected_payoff += mix[move] * payoff
    bonus = table.reward - (state.my_score - state.their_score - lead)
    rollout.their_moves[index, step] = theirs
    rollout.rewards[index, step] = expected_payoff + bonus if all_action else table.reward
