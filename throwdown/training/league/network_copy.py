"""Copies of a user's network as opponents, and the handicaps that give them habits."""

from dataclasses import dataclass

import numpy as np

from throwdown.agents.agent import Weights
from throwdown.envs.batched_matches import BatchedOpponent
from throwdown.support.seeds import derive_seed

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
