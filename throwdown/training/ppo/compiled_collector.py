"""Rollouts in compiled code.

Each match plays its whole sequence at once, with the very kernel that plays in a tournament. That keeps its
predictors in the processor's cache, and takes half the time of stepping all matches a round at a time.
"""

from typing import Annotated, Any

import numpy as np

from throwdown.agents.built_in import agent_step
from throwdown.agents.decision import AgentSettings, AgentState
from throwdown.agents.entrant import CompiledAgent
from throwdown.agents.forward import MAX_WIDTH
from throwdown.compiled.jit import COMPILING, compiled_as, kernel
from throwdown.compiled.pointers import call_address, kernel_address
from throwdown.compiled.records import Floats, Record
from throwdown.envs.reward import is_cut_short
from throwdown.envs.slots import BatchedMatches, MatchSlot
from throwdown.game.referee import MatchState
from throwdown.support.threads import ThreadPool, split
from throwdown.training.networks.built_in import BuiltInNetwork
from throwdown.training.ppo.collector import Arrays, Collector, Endings, OpponentIndex, play_and_record, seed_learner
from throwdown.training.ppo.rollout import Rollout

PARTS_A_WORKER = 16
"""Opponents differ in cost, so equal halves would leave one worker waiting."""


class Learner(Record):
    """The learner in one match. Between rollouts it has already decided on its next move."""

    step: int
    action: int
    decided: bool
    ended: bool
    state_before: Annotated[Floats, 2, MAX_WIDTH]
    """The core's hidden state and cell before that decision."""
    memory: AgentState


class CompiledCollector(Collector):
    """`entrant` is the network as a kernel, and is given the network's weights before each rollout."""

    def __init__(
        self,
        network: BuiltInNetwork,
        entrant: CompiledAgent,
        matches: BatchedMatches,
        opponents: OpponentIndex,
        all_action: bool,
        threads: ThreadPool,
    ) -> None:
        self.network, self.entrant, self.matches = network, entrant, matches
        self.opponents, self.all_action, self.threads = opponents, all_action, threads
        settings: Any = self.entrant.settings(matches.draw.widest)
        self._settings = settings.base  # An array is quicker to pass than a lone record.
        self._address = kernel_address(agent_step) if COMPILING else 0
        self.learners: Any = np.zeros(len(matches), Learner.dtype)
        self._bytes = self.learners.view(np.uint8).reshape(len(matches), -1)
        for index in range(len(self.matches)):
            self._start_match(index, 0)

    def collect(self, rollout: Rollout) -> Endings:
        self.matches.require_in_play()
        self.entrant.set_weights(self.network.export_weights())
        parts, _, hidden = rollout.initial_states.shape
        rollout.initial_states[:] = self.learners["state_before"][:, :parts, :hidden].swapaxes(0, 1)
        self.learners["step"] = 0
        steps, ended, length = self.learners["step"], self.learners["ended"], rollout.actions.shape[1]
        endings: Endings = [{} for _ in range(length)]
        for index in range(len(self.matches)):
            self.opponents.record(rollout, self.matches, index, 0)

        parts_of_work = split(len(self.matches), PARTS_A_WORKER * self.threads.workers)
        self.threads.map(lambda part: self._advance(rollout, *part, False), parts_of_work)
        # What is left needs Python: new matches, and opponents that are not compiled.
        for index in np.flatnonzero(ended | (steps < length)).tolist():
            while ended[index] or steps[index] < length:
                if ended[index]:
                    endings[steps[index] - 1][index] = self.matches.end_match(
                        index, self.entrant.agent.observation.replies
                    ).info()
                    self.matches.start_match(index)
                    self.opponents.record(rollout, self.matches, index, steps[index])
                    self._start_match(index, steps[index])
                    self._advance(rollout, index, index + 1, False)
                else:
                    self.matches.ask(index)
                    self._advance(rollout, index, index + 1, True)
                    self.matches.tell(index)
        return endings

    def state_dict(self) -> Arrays:
        return {"learners": self.learners}

    def _advance(self, rollout: Rollout, start: int, stop: int, asked: bool) -> None:
        arrays = self._settings, self.learners, self.matches.slots, self.matches.states
        _advance(self._address, *arrays, rollout, self.matches.match_bonus, self.all_action, start, stop, asked)

    def _start_match(self, index: int, step: int) -> None:
        self._bytes[index] = 0
        self.learners["step"][index] = step
        seed_learner(self.matches, index)


@kernel
def _advance(
    address: int,
    settings: list[AgentSettings],
    learners: list[Learner],
    slots: list[MatchSlot],
    states: list[MatchState],
    rollout: Rollout,
    match_bonus: float,
    all_action: bool,
    start: int,
    stop: int,
    asked: bool,
) -> None:
    """Play on in each slot until its sequence or its match ends, or a Python opponent must be asked for a move."""
    for index in range(start, stop):
        learner, slot, state = learners[index], slots[index], states[index]
        while not learner.ended:
            if not learner.decided:
                _decide(address, settings[0], learner, state)
            rollout.values[index, learner.step] = learner.memory.activations.outputs[settings[0].network.value]
            rollout.starts[index, learner.step] = state.played == 0
            if learner.step == rollout.actions.shape[1] or not (slot.opponent.step or asked):
                break
            step, activations = learner.step, learner.memory.activations
            features = rollout.features[index, step]
            for feature in range(len(features)):
                features[feature] = activations.features[feature]
            mix, game = activations.mix[: state.moves], learner.memory.stage_game
            learner.ended = play_and_record(
                learner.action, mix, game, slot, state, rollout, (index, step), match_bonus, all_action
            )
            learner.step, learner.decided, asked = step + 1, False, False
            if learner.ended and is_cut_short(state, settings[0].layout.has_replies):
                _decide(address, settings[0], learner, state)
                rollout.cut_values[index, step] = learner.memory.activations.outputs[settings[0].network.value]


@kernel
def _decide(address: int, settings: AgentSettings, learner: Learner, state: MatchState) -> None:
    activations, first = learner.memory.activations, settings.network.encoder.outputs
    for unit in range(settings.network.head.inputs - first):
        learner.state_before[0, unit], learner.state_before[1, unit] = (
            activations.trunk[first + unit],
            activations.cell[unit],
        )
    learner.action, learner.decided = _step(address, state, settings, learner.memory), True


def _step_by_address(address: int, match: MatchState, settings: AgentSettings, memory: AgentState) -> int:
    return call_address(address, match, settings, memory)


@compiled_as(_step_by_address)
def _step(address: int, match: MatchState, settings: AgentSettings, memory: AgentState) -> int:
    """A call by name would compile the whole agent a second time."""
    return agent_step(match, settings, memory)
