"""The baseline algorithm: sb3-contrib's RecurrentPPO, in the one shape that an agent file can hold."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.vec_env import VecEnvWrapper
from torch import Tensor

from throwdown.agents import forward as play
from throwdown.agents.agent import Weights
from throwdown.agents.shapes import NetworkShape
from throwdown.envs.sb3_env import MatchVecEnv
from throwdown.support.errors import InputError
from throwdown.training.config.schema import PpoConfig
from throwdown.training.networks.built_in import RECURRENT_NAMES
from throwdown.training.ppo.collector import Arrays


class _InUnits(VecEnvWrapper):
    """Rewards in the table's scale, as `SequencePPO` takes them."""

    def reset(self) -> Any:
        return self.venv.reset()

    def step_wait(self) -> Any:
        observations, rewards, dones, infos = self.venv.step_wait()
        return observations, (rewards / np.float64(self.rules.scale)).round(5).astype(np.float32), dones, infos


class StockPPO(RecurrentPPO):
    """RecurrentPPO, which learns unchanged, with the methods of `SequencePPO` that a run and its checkpoints call."""

    policy: Any
    env: Any
    _last_obs: Any
    _last_episode_starts: Any
    _last_lstm_states: Any

    def __init__(self, env: MatchVecEnv, shape: Any, ppo: PpoConfig, seed: int, device: str) -> None:
        if shape != NetworkShape(0, "lstm", shape.hidden, "linear"):
            raise InputError("sb3-recurrent can start only from an agent that it trained")
        self.shape, self._value_row = shape, 2 * play.logit_count(env.batch.moves)
        super().__init__(
            "MlpLstmPolicy",
            _InUnits(env),
            learning_rate=ppo.learning_rate_at,
            n_steps=ppo.sequence,
            batch_size=ppo.matches * ppo.sequence // ppo.minibatches,
            n_epochs=ppo.epochs,
            gamma=ppo.gamma,
            gae_lambda=ppo.gae_lambda,
            clip_range=ppo.clip,
            ent_coef=ppo.entropy,
            vf_coef=ppo.value_weight,
            max_grad_norm=ppo.max_grad_norm,
            policy_kwargs={
                "lstm_hidden_size": shape.hidden,
                "shared_lstm": True,
                "enable_critic_lstm": False,
                "net_arch": [],
            },
            seed=seed % 2**32,
            device=device,
        )

    def export_weights(self) -> Weights:
        policy = self.policy
        weights = {
            name: getattr(policy.lstm_actor, key).detach().cpu().numpy().copy() for name, key in RECURRENT_NAMES.items()
        }
        weights["head.weight"] = np.zeros((self._value_row + 1, policy.lstm_actor.hidden_size), np.float32)
        weights["head.bias"] = np.zeros(self._value_row + 1, np.float32)
        for name, rows, tensor in self._head_parts():
            weights[name][rows] = tensor.detach().cpu().numpy()
        return weights

    def import_weights(self, weights: Weights) -> None:
        with torch.no_grad():
            for name, key in RECURRENT_NAMES.items():
                getattr(self.policy.lstm_actor, key).copy_(torch.tensor(weights[name]))
            for name, rows, tensor in self._head_parts():
                tensor.copy_(torch.tensor(weights[name][rows]))

    def stored_network(self) -> NetworkShape:
        return self.shape

    def reset_matches(self, seed: int) -> None:
        self.env.seed(seed)
        self._last_obs, self._last_episode_starts = self.env.reset(), np.ones(self.n_envs, bool)

    def start_collecting(self) -> None:
        """It keeps nothing that depends on who the opponents are."""

    def match_state(self) -> Arrays:
        return {
            "observer": self.env.batch.observer.memories,
            "features": self._last_obs,
            "starts": self._last_episode_starts,
            "lstm": torch.cat(self._last_lstm_states.pi).cpu().numpy(),
        }

    def load_match_state(self, arrays: Arrays) -> None:
        shared = torch.as_tensor(arrays["lstm"], device=self.device).split(1)
        self._last_lstm_states = self._last_lstm_states._replace(pi=shared, vf=shared)

    def _head_parts(self) -> list[tuple[str, slice, Tensor]]:
        policy = self.policy
        layers = (
            (slice(self.env.batch.moves), policy.action_net),
            (slice(self._value_row, None), policy.value_net),
        )
        return [(f"head.{key}", rows, tensor) for rows, layer in layers for key, tensor in layer.named_parameters()]
