"""The network as a Stable-Baselines3 policy."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import Schedule

from throwdown.training.networks.base import PolicyNetwork


class SequencePolicy(BasePolicy):
    def __init__(
        self,
        observation_space: spaces.Box,
        action_space: spaces.Discrete,
        lr_schedule: Schedule,
        network: PolicyNetwork,
    ) -> None:
        super().__init__(observation_space, action_space)
        self.network = network
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), betas=(0.9, 0.99), eps=1e-8, fused=True)

    def predict(  # type: ignore[override]
        self,
        observation: np.ndarray,
        state: Any = None,
        episode_start: np.ndarray | None = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
    ) -> tuple[np.ndarray, Any]:
        features = torch.as_tensor(observation, device=self.device).reshape(1, -1, observation.shape[-1])
        count = features.shape[1]
        starts = np.zeros(count, bool) if episode_start is None else np.asarray(episode_start, bool)
        masks = (
            None
            if action_masks is None
            else torch.as_tensor(action_masks, device=self.device).bool().reshape(1, count, -1)
        )
        with torch.no_grad():
            hidden = self.network.blank_state(count) if state is None else torch.as_tensor(state, device=self.device)
            outputs, hidden = self.network(features, hidden, starts.reshape(1, count), masks)
        probs = outputs.log_probs[:, 0].T.exp().cpu()
        actions = probs.argmax(1) if deterministic else torch.multinomial(probs, 1)
        return actions.numpy().reshape(observation.shape[:-1]), hidden.cpu().numpy()

    def _predict(self, observation: Any, deterministic: bool = False) -> torch.Tensor:
        return torch.as_tensor(self.predict(observation.cpu().numpy(), deterministic=deterministic)[0])
