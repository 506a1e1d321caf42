"""The rounds that a group of matches played between two updates."""

import numpy as np
import torch

from throwdown.training.network import Network


class Rollout:
    """Arrays are (round, match, ...). Groups are fixed, so results do not depend on which thread takes one."""

    def __init__(self, matches: slice, length: int, n_features: int, network: Network) -> None:
        self.matches = matches
        width, moves = matches.stop - matches.start, network.moves
        self.size = length * width
        # These have one more round: the one whose value closes the sequence.
        self.features = np.zeros((length + 1, width, n_features), np.float32)
        self.masks = np.ones((length + 1, width, moves), bool)
        self.starts = np.zeros((length + 1, width), bool)
        self.values = np.zeros((length + 1, width), np.float32)

        self.log_mixes = np.zeros((length, width, moves), np.float32)
        self.actions = np.zeros((length, width), np.int64)
        self.rewards = np.zeros((length, width), np.float32)
        self.their_moves = np.full((length, width), -1)
        """Negative where unknown."""
        self.payoffs = np.zeros((length, width, moves), np.float32)
        """What each of my moves would have gained against the move that came."""
        self.advantages = np.zeros((length, width), np.float32)

        self.state = self.opening_state = network.blank_state(width)

    @torch.no_grad()
    def evaluate(self, network: Network, step: int, masked: bool) -> tuple[np.ndarray, torch.Tensor]:
        """Run one round through the network. Stores its value, and gives the log mix and the next state."""
        device = self.state.device
        features = torch.as_tensor(self.features[step : step + 1], device=device)
        masks = torch.as_tensor(self.masks[step : step + 1], device=device) if masked else None
        outputs, state = network(features, self.state, self.starts[step : step + 1], masks)
        self.values[step] = outputs.value[0].cpu().numpy()
        return outputs.log_mix[:, 0].cpu().numpy().T, state

    def act(self, network: Network, step: int, masked: bool, noise: np.ndarray) -> None:
        """Sample this round's moves; `noise` is Gumbel, a row for each of the environment's matches."""
        if step == 0:
            self.opening_state = self.state
        self.log_mixes[step], self.state = self.evaluate(network, step, masked)
        self.actions[step] = (self.log_mixes[step] + noise[self.matches]).argmax(1)

    def estimate_advantages(self, gamma: float, gae_lambda: float) -> None:
        """Generalised advantage estimation (Schulman et al., 2016), in points."""
        values, going_on = self.values / (1 - gamma), ~self.starts[1:]
        surprises = self.rewards + gamma * going_on * values[1:] - values[:-1]
        later = 0.0
        for step in reversed(range(len(surprises))):
            later = self.advantages[step] = surprises[step] + gamma * gae_lambda * going_on[step] * later
