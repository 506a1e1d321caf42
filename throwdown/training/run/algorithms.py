"""The two algorithms behind one face, for the trainer and its checkpoints."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from torch import Tensor

from throwdown.agents import forward as play
from throwdown.agents.agent import Weights
from throwdown.agents.graph import GraphNetwork
from throwdown.agents.shapes import NetworkShape
from throwdown.envs.vec_env import MatchVecEnv
from throwdown.support.errors import InputError
from throwdown.training.config import Config
from throwdown.training.networks.built_in import RECURRENT_NAMES
from throwdown.training.networks.factory import NetworkFactory
from throwdown.training.ppo import SequencePPO
from throwdown.training.ppo.batched_collector import BatchedCollector

Shape = NetworkShape | NetworkFactory


class Algorithm(ABC):
    model: OnPolicyAlgorithm

    @abstractmethod
    def export_weights(self) -> Weights: ...

    @abstractmethod
    def import_weights(self, weights: Weights) -> None: ...

    @abstractmethod
    def stored_network(self) -> NetworkShape | GraphNetwork:
        """The network as an agent file describes it."""

    @abstractmethod
    def reset(self, seed: int) -> None:
        """Start every match."""

    @abstractmethod
    def memories(self) -> dict[str, np.ndarray]:
        """What it remembers of the matches in play: arrays to read for a checkpoint, or to write from one."""

    def matches_seated(self) -> None:  # noqa: B027
        """Follow a checkpoint's choice of opponents, before its memories are written."""

    def memories_written(self) -> None:  # noqa: B027
        """Take up what was written to those arrays."""


class OwnAlgorithm(Algorithm):
    model: SequencePPO

    def __init__(self, env: MatchVecEnv, shape: Shape, config: Config, seed: int, workers: int) -> None:
        self.env = env
        self.model = SequencePPO(env, shape, config.ppo, None, seed, config.device, workers)

    def export_weights(self) -> Weights:
        return self.model.policy.network.export_weights()

    def import_weights(self, weights: Weights) -> None:
        self.model.policy.network.import_weights(weights)

    def stored_network(self) -> NetworkShape | GraphNetwork:
        return self.model.stored_network()

    def reset(self, seed: int) -> None:
        if isinstance(self.model.shape, NetworkShape):
            # Its collector observes for itself, so the environment's observer need not be compiled.
            self.env.batch.matches.reset(seed)
            self.model._last_obs = self.env.batch.observer.features
        else:
            self.env.seed(seed)
            self.model._last_obs = self.env.reset()
        self.model.start_collecting()

    def memories(self) -> dict[str, np.ndarray]:
        collector = self.model.collector
        if not isinstance(collector, BatchedCollector):
            return {"learners": collector.learners}
        self._states = collector.state.cpu(), collector.copies.state.cpu()
        return {
            "observer": collector.observer.memories,
            "features": collector.observer.features,
            "network": self._states[0].numpy(),
            "copies' observer": collector.copies.observer.memories,
            "copies": self._states[1].numpy(),
        }

    def matches_seated(self) -> None:
        self.model.start_collecting()

    def memories_written(self) -> None:
        if isinstance(collector := self.model.collector, BatchedCollector):
            collector.state, collector.copies.state = (state.to(self.model.device) for state in self._states)


class StockAlgorithm(Algorithm):
    """sb3-contrib's RecurrentPPO, in the one shape that an agent file can hold."""

    model: Any

    def __init__(self, env: MatchVecEnv, shape: Shape, config: Config, seed: int, workers: int) -> None:
        from sb3_contrib import RecurrentPPO

        if not isinstance(shape, NetworkShape) or shape != NetworkShape(0, "lstm", shape.hidden, "linear"):
            raise InputError("sb3-recurrent can start only from an agent that it trained")
        self.shape = shape
        ppo, self.env, self._value_row = config.ppo, env, 2 * play.logit_count(env.rules.moves)
        self.model = RecurrentPPO(
            "MlpLstmPolicy",
            env,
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
            device=config.device,
        )

    def export_weights(self) -> Weights:
        policy = self.model.policy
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
                getattr(self.model.policy.lstm_actor, key).copy_(torch.tensor(weights[name]))
            for name, rows, tensor in self._head_parts():
                tensor.copy_(torch.tensor(weights[name][rows]))

    def stored_network(self) -> NetworkShape:
        return self.shape

    def reset(self, seed: int) -> None:
        self.env.seed(seed)
        self.model._last_obs, self.model._last_episode_starts = self.env.reset(), np.ones(self.env.num_envs, bool)

    def memories(self) -> dict[str, np.ndarray]:
        self._lstm_state = torch.cat(self.model._last_lstm_states.pi).cpu()
        return {
            "observer": self.env.batch.observer.memories,
            "features": self.model._last_obs,
            "starts": self.model._last_episode_starts,
            "lstm": self._lstm_state.numpy(),
        }

    def memories_written(self) -> None:
        shared = self._lstm_state.to(self.model.device).split(1)
        self.model._last_lstm_states = self.model._last_lstm_states._replace(pi=shared, vf=shared)

    def _head_parts(self) -> list[tuple[str, slice, Tensor]]:
        policy = self.model.policy
        layers = (
            (slice(self.env.rules.moves), policy.action_net),
            (slice(self._value_row, None), policy.value_net),
        )
        return [(f"head.{key}", rows, tensor) for rows, layer in layers for key, tensor in layer.named_parameters()]


ALGORITHMS = {"ppo": OwnAlgorithm, "sb3-recurrent": StockAlgorithm}
