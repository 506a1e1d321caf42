"""What the trainer asks of every network."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from throwdown.agents.agent import Weights
from throwdown.training.networks.interface import Output

MASKED = -1e4
"""The logit of an illegal move. Minus infinity would make 0 * log(0) undefined."""


class Distributions(NamedTuple):
    """A network's output, and its log probabilities as (move, round, match): small last dimensions are slow."""

    output: Output
    log_probs: Tensor
    log_forecast: Tensor | None
    log_prior: Tensor | None = None
    """The equilibrium mix, for a network that starts from it."""


class PolicyNetwork(nn.Module, ABC):
    """A recurrent policy with action masks. Its inputs are (round, match, ...), and its state (part, match, ...)."""

    @abstractmethod
    def blank_state(self, matches: int) -> Tensor:
        """The state before a match's first round."""

    @abstractmethod
    def forward(
        self, features: Tensor, state: Tensor, starts: np.ndarray, masks: Tensor | None
    ) -> tuple[Distributions, Tensor]:
        """`starts` marks the rounds that begin a match. The state returned holds only if none but the first does."""

    @abstractmethod
    def named_weights(self) -> dict[str, Tensor]:
        """Its tensors, under the names that an agent file gives them."""

    def export_weights(self) -> Weights:
        return {name: tensor.detach().cpu().numpy().copy() for name, tensor in self.named_weights().items()}

    @torch.no_grad()
    def import_weights(self, weights: Weights) -> None:
        for name, tensor in self.named_weights().items():
            tensor.copy_(torch.tensor(weights[name]))
