"""Copies of a user's network as opponents, each stepped in one batch, and the handicaps that give them habits."""

import copy
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch

from throwdown.agents.agent import Weights
from throwdown.agents.observer import Observer
from throwdown.envs.batch import MatchBatch
from throwdown.envs.slots import BatchedOpponent
from throwdown.support.seeds import derive_seed
from throwdown.training.networks.user_network import UserNetwork

MOST_SHARPNESS = 300.0
MOST_BIAS = 2.0
LONGEST_MEMORY = 300


class NetworkCopy(BatchedOpponent):
    """The network with other weights. `handicap` is the share of its matches that it plays with one."""

    format = "network"

    def __init__(self, name: str, handicap: float = 0.0) -> None:
        self.name, self.handicap = name, handicap
        self.weights: Weights = {}

    def set_weights(self, weights: Weights) -> None:
        self.weights = weights


@dataclass(frozen=True)
class Handicap:
    """A change to a copy's play in one match. An exact copy drifts toward the equilibrium, and teaches little."""

    order: np.ndarray
    """Which logit each move gets."""
    sharpness: float
    """The logits' factor. A large one makes the copy play its favourite move, and so predictable."""
    bias: np.ndarray
    memory: int
    """Its state is wiped after this many rounds; 0 for never."""

    @classmethod
    def draw(cls, share: float, moves: int, seed: int) -> "Handicap":
        rng = np.random.default_rng(derive_seed(seed, "handicap"))
        if rng.random() >= share:
            return cls(np.arange(moves), 1.0, np.zeros(moves), 0)
        return cls(
            order=rng.permutation(moves) if rng.random() < 0.3 else np.arange(moves),
            sharpness=MOST_SHARPNESS ** rng.random(),
            bias=rng.normal(0, MOST_BIAS * rng.random(), moves) * (rng.random() < 0.3),
            memory=int(LONGEST_MEMORY ** rng.random()) if rng.random() < 0.5 else 0,
        )


class CopyStepper:
    """Arrays have a row for every match. Only the rows marked in `playing` are used."""

    def __init__(self, batch: MatchBatch, network: UserNetwork) -> None:
        self._matches, self._network = batch.matches, network
        count, moves = len(batch.matches), batch.moves
        self.observer = Observer(batch.observation, batch.matches.draw.widest, batch.matches.slots["mirror"])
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
            handicap = Handicap.draw(opponent.entrant.handicap, opponent.rules.moves, opponent.seed)
            self._order[index, : len(handicap.order)], self._bias[index, : len(handicap.bias)] = (
                handicap.order,
                handicap.bias,
            )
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
