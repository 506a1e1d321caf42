"""Rollouts of a user's network: one call to torch and one to a kernel play a round of every match."""

from typing import Annotated, Any

import numpy as np
import torch
from torch import Tensor

from throwdown.agents.guard.budget import repair
from throwdown.agents.guard.stage_game import StageGame, fill_stage_game
from throwdown.agents.mixes import make_legal_mix
from throwdown.agents.strategy import grids_of
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Doubles, Floats, Longs, Record
from throwdown.engine.chance import weighted
from throwdown.envs.batch import MatchBatch
from throwdown.envs.slots import MatchSlot
from throwdown.game.referee import MAX_MOVES, MatchState
from throwdown.search.stage import ValueGrid
from throwdown.training.networks.user_network import UserNetwork
from throwdown.training.ppo.collector import Arrays, Collector, Endings, OpponentIndex, play_and_record, seed_learner
from throwdown.training.ppo.copy_stepper import CopyStepper
from throwdown.training.ppo.rollout import Rollout


class Scratch(Record):
    mix: Annotated[Doubles, MAX_MOVES]
    stage_game: StageGame


class BatchedCollector(Collector):
    def __init__(self, network: UserNetwork, batch: MatchBatch, opponents: OpponentIndex, all_action: bool) -> None:
        self.network, self.matches, self.observer = network, batch.matches, batch.observer
        self.opponents, self.all_action = opponents, all_action
        self.state = network.blank_state(len(batch.matches))[0].detach().clone()
        self.copies = CopyStepper(batch, network)
        self._grids, self._scratch = grids_of(batch.rules), np.zeros(len(batch.matches), Scratch.dtype)
        self._ended = np.zeros(len(batch.matches), np.int64)
        for index in range(len(self.matches)):
            self._start_match(index)

    @torch.no_grad()
    def collect(self, rollout: Rollout) -> Endings:
        matches, endings = self.matches, []
        matches.require_in_play()
        rollout.initial_states[0] = self.state.cpu().numpy()
        for index in range(len(matches)):
            self.opponents.record(rollout, matches, index, 0)
        for step in range(length := rollout.actions.shape[1]):
            rollout.features[:, step] = self.observer.features
            logits, self.state = self._evaluate(rollout, step)
            self.copies.step()
            matches.ask_all()
            records: Any = self._grids, self._scratch, matches.slots, matches.states, self._ended
            moves: Any = logits, self.copies.logits, self.copies.playing
            settings: Any = rollout, step, matches.match_bonus, self.all_action
            count = _play(*records, *moves, *settings)
            self.observer.look(0, len(matches))
            matches.tell_all()
            endings.append(self._end_matches(rollout, step, self._ended[:count]))
        self._evaluate(rollout, length)
        return endings

    def state_dict(self) -> Arrays:
        return {
            "observer": self.observer.memories,
            "features": self.observer.features,
            "network": self.state.cpu().contiguous().numpy(),
            "copies' observer": self.copies.observer.memories,
            "copies": self.copies.state.cpu().contiguous().numpy(),
        }

    def load_state_dict(self, arrays: Arrays) -> None:
        self.state = torch.as_tensor(arrays["network"], device=self.state.device)
        self.copies.state = torch.as_tensor(arrays["copies"], device=self.state.device)

    def _evaluate(self, rollout: Rollout, step: int) -> tuple[Floats, Tensor]:
        starts = rollout.starts[:, step] = self.matches.states["played"] == 0
        if len(fresh := np.flatnonzero(starts)):
            self.state[fresh] = self.network.blank_state(len(fresh))[0]
        features = torch.tensor(self.observer.features[None], device=self.state.device)
        output, state = self.network.run(features, self.state)
        rollout.values[:, step] = output.value[0].cpu().numpy()
        return np.ascontiguousarray(output.policy[0].cpu().numpy(), np.float32), state.contiguous()

    def _end_matches(self, rollout: Rollout, step: int, ended: Longs) -> dict[int, dict[str, Any]]:
        endings = {index: self.matches.end_match(index, self.observer.observation.replies) for index in ended.tolist()}
        if cut := [index for index, ending in endings.items() if ending.truncated]:
            features = torch.as_tensor(self.observer.features[None, cut], device=self.state.device)
            rollout.cut_values[cut, step] = self.network.run(features, self.state[cut])[0].value[0].cpu().numpy()
        for index in endings:
            self.matches.start_match(index)
            self.opponents.record(rollout, self.matches, index, step + 1)
            self.observer.start_over(index)
            self._start_match(index)
        return {index: ending.info() for index, ending in endings.items()}

    def _start_match(self, index: int) -> None:
        seed_learner(self.matches, index)
        self.copies.start_match(index)


@kernel
def _play(
    grids: list[ValueGrid],
    scratch: list[Scratch],
    slots: list[MatchSlot],
    states: list[MatchState],
    ended: Longs,
    logits: Floats,
    their_logits: Floats,
    against_copy: np.ndarray,
    rollout: Rollout,
    step: int,
    match_bonus: float,
    all_action: bool,
) -> int:
    """Play a round of every match. Lists those that ended, and gives their number."""
    count = 0
    for index in range(len(states)):
        slot, state, game = slots[index], states[index], scratch[index].stage_game
        mix, their_mix = scratch[index].mix[: state.moves], scratch[index].mix[: state.their_moves]
        fill_stage_game(grids[0], state, game)
        if against_copy[index]:
            _fill_mix(their_logits[index], slot.mirror, game.their_safe_mix[:], their_mix)
            slot.their_move = weighted(slot.mirror, their_mix)
        _fill_mix(logits[index], state, game.safe_mix[:], mix)
        if play_and_record(
            weighted(state, mix), mix, game, slot, state, rollout, (index, step), match_bonus, all_action
        ):
            ended[count] = index
            count += 1
    return count


@kernel
def _fill_mix(logits: Floats, state: MatchState, safe_mix: Doubles, mix: Doubles) -> None:
    for move in range(len(mix)):
        mix[move] = logits[move]
    make_legal_mix(mix, True, state)
    repair(mix, safe_mix)
