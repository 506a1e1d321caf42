"""Rollouts from any other VecEnv, a step at a time. It tells only rewards, so the learning is plain PPO."""

from typing import Any

import numpy as np
import torch
from stable_baselines3.common.vec_env import VecEnv

from throwdown.training.networks.base import Distributions, PolicyNetwork
from throwdown.training.ppo.collector import Endings
from throwdown.training.ppo.rollout import Rollout


class SteppingCollector:
    def __init__(self, env: VecEnv, observations: Any, network: PolicyNetwork, scale: float) -> None:
        self.scale = scale
        self.env, self.observations, self.network = env, observations, network
        self.starts = np.ones(env.num_envs, bool)
        self.state = network.blank_state(env.num_envs).detach()
        self.masked = env.has_attr("action_masks")

    @torch.no_grad()
    def collect(self, rollout: Rollout) -> Endings:
        rollout.initial_states[:] = self.state.cpu().numpy()
        endings, length = [], rollout.actions.shape[1]
        for step in range(length):
            rollout.features[:, step] = self.observations
            if self.masked:
                rollout.masks[:, step] = self.env.env_method("action_masks")
            outputs, self.state = self._evaluate(rollout, step, rollout.masks[:, step])
            probs = outputs.log_probs[:, 0].T.exp().cpu()
            actions = torch.multinomial(probs, 1)
            rollout.actions[:, step] = actions[:, 0].numpy()
            rollout.probs[:, step] = probs.gather(1, actions)[:, 0].numpy()
            self.observations, rewards, self.starts, infos = self.env.step(rollout.actions[:, step])
            rollout.rewards[:, step] = rewards / self.scale
            endings.append({int(index): infos[index] for index in np.flatnonzero(self.starts)})
            rollout.cut_values[:, step] = 0
            if cut := [index for index, info in endings[-1].items() if _was_cut_short(info)]:
                last = np.array([infos[index]["terminal_observation"] for index in cut], np.float32)
                features = torch.as_tensor(last[None], device=self.state.device)
                outputs, _ = self.network(features, self.state[:, cut], np.zeros((1, len(cut)), bool), None)
                rollout.cut_values[cut, step] = outputs.output.value[0].cpu().numpy()
        self._evaluate(rollout, length, np.ones_like(rollout.masks[:, 0]))
        return endings

    def _evaluate(self, rollout: Rollout, step: int, masks: np.ndarray) -> tuple[Distributions, torch.Tensor]:
        features = torch.as_tensor(self.observations, dtype=torch.float32, device=self.state.device)
        legal = torch.as_tensor(masks, device=self.state.device)
        outputs, state = self.network(features[None], self.state, self.starts[None], legal[None])
        rollout.values[:, step], rollout.starts[:, step] = outputs.output.value[0].cpu().numpy(), self.starts
        return outputs, state


def _was_cut_short(info: dict[str, Any]) -> bool:
    return bool(info.get("TimeLimit.truncated")) and "terminal_observation" in info
