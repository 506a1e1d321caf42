"""Rollouts from any other VecEnv, a step at a time. It tells only rewards, so the learning is plain PPO."""

from typing import Any

import numpy as np
import torch
from stable_baselines3.common.vec_env import VecEnv

from throwdown.training.networks.built_in import BuiltInNetwork, Outputs
from throwdown.training.ppo.rollout import Rollout


class SteppingCollector:
    def __init__(self, env: VecEnv, observations: Any, network: BuiltInNetwork) -> None:
        self.env, self.observations = env, observations
        self.starts = np.ones(env.num_envs, bool)
        self.state = network.blank_state(env.num_envs)
        self.masked = env.has_attr("action_masks")

    @torch.no_grad()
    def collect(self, network: BuiltInNetwork, rollout: Rollout) -> list[dict[int, dict[str, Any]]]:
        """Fill the rollout. For each of its steps, gives the info of the episodes that ended there."""
        rollout.opening_states[:] = self.state.cpu().numpy()
        endings, length = [], rollout.actions.shape[1]
        for step in range(length):
            rollout.features[:, step] = self.observations
            if self.masked:
                rollout.masks[:, step] = self.env.env_method("action_masks")
            outputs, self.state = self._evaluate(network, rollout, step, rollout.masks[:, step])
            mix = outputs.log_mix[:, 0].T.exp().cpu()
            actions = torch.multinomial(mix, 1)
            rollout.actions[:, step], rollout.chances[:, step] = (
                actions[:, 0].numpy(),
                mix.gather(1, actions)[:, 0].numpy(),
            )
            self.observations, rollout.rewards[:, step], self.starts, infos = self.env.step(rollout.actions[:, step])
            endings.append({int(index): infos[index] for index in np.flatnonzero(self.starts)})
        self._evaluate(network, rollout, length, np.ones_like(rollout.masks[:, 0]))
        return endings

    def _evaluate(
        self, network: BuiltInNetwork, rollout: Rollout, step: int, masks: np.ndarray
    ) -> tuple[Outputs, torch.Tensor]:
        features = torch.as_tensor(self.observations, dtype=torch.float32, device=self.state.device)
        legal = torch.as_tensor(masks, device=self.state.device)
        outputs, state = network(features[None], self.state, self.starts[None], legal[None])
        rollout.values[:, step], rollout.starts[:, step] = outputs.value[0].cpu().numpy(), self.starts
        return outputs, state
