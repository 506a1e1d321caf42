"""Stepping the copies of a user's network that the learner plays against, each in one batch."""

import copy
from collections import defaultdict

import numpy as np
import torch

from throwdown.agents.observer import Observer
from throwdown.envs.batch import MatchBatch
from throwdown.training.league.network_copy import Handicap, NetworkCopy
from throwdown.training.networks.user_network import UserNetwork


class CopyStepper:
    """Arrays have a row for every match. Only the rows marked in `playing` are used."""

    def __init__(self, batch: MatchBatch, network: UserNetwork) -> None:
        self._matches, self._network = batch.matches, network
        count, moves = len(batch.matches), batch.rules.moves
        self.observer = Observer(batch.observation, batch.rules, batch.matches.slots["mirror"])
        self.state = network.blank_state(count)[0].detach().clone()
        self.playing, self.logits = np.zeros(count, bool), np.zeros((count, moves), np.float32)
        self._order, self._bias = np.zeros((count, moves), int), np.zeros((count, moves))
        self._sharpness, self._memory = np.zeros((count, 1)), np.zeros(count, int)
        self._networks: dict[NetworkCopy, UserNetwork] = {}
        self._loaded: dict[NetworkCopy, object] = {}
        self._rows: dict[NetworkCopy, np.ndarray] | None = None

    def start_match(self, index: int) -> None:
        """Follow a change of opponent."""
        opponent, was_playing = self._matches.opponents[index], self.playing[index]
        self.playing[index] = isinstance(opponent.entrant, NetworkCopy)
        if was_playing or self.playing[index]:
            self._rows = None
        if isinstance(opponent.entrant, NetworkCopy):
            handicap = Handicap.draw(opponent.entrant.handicap, self.logits.shape[1], opponent.seed)
            self._order[index], self._bias[index] = handicap.order, handicap.bias
            self._sharpness[index], self._memory[index] = handicap.sharpness, handicap.memory
            self.observer.memories[index : index + 1].view(np.uint8)[:] = 0

    def step(self) -> None:
        """Fill `logits` for this round."""
        if not (rows_of := self._rows_by_copy()):
            return
        self.observer.look(0, len(self.playing))
        played = self._matches.states["played"]
        fresh = played % np.where(self._memory, self._memory, played + 1) == 0
        for opponent, rows in rows_of.items():
            network = self._network_of(opponent)
            if len(wiped := rows[fresh[rows]]):
                self.state[wiped] = network.blank_state(len(wiped))[0]
            features = torch.as_tensor(self.observer.features[None, rows], device=self.state.device)
            chosen = torch.as_tensor(rows, device=self.state.device)
            output, state = network.run(features, self.state.index_select(0, chosen))
            self.state.index_copy_(0, chosen, state)
            logits = np.take_along_axis(output.policy[0].cpu().numpy(), self._order[rows], 1)
            self.logits[rows] = self._sharpness[rows] * logits + self._bias[rows]

    def _rows_by_copy(self) -> dict[NetworkCopy, np.ndarray]:
        if self._rows is None:
            rows = defaultdict(list)
            for index in np.flatnonzero(self.playing).tolist():
                rows[self._matches.opponents[index].entrant].append(index)
            self._rows = {each: np.array(indices) for each, indices in rows.items() if isinstance(each, NetworkCopy)}
        return self._rows

    def _network_of(self, opponent: NetworkCopy) -> UserNetwork:
        if self._loaded.get(opponent) is not opponent.weights:
            if opponent not in self._networks:
                self._networks[opponent] = copy.deepcopy(self._network)
            self._networks[opponent].import_weights(opponent.weights)
            self._loaded[opponent] = opponent.weights
        return self._networks[opponent]
