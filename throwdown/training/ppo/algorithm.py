"""Recurrent PPO that feeds whole sequences to the network, takes action masks, and learns from every move's payoff."""

import math
from typing import Any, NoReturn

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor

from throwdown.agents import Agent
from throwdown.agents.graph import GraphNetwork
from throwdown.agents.observation import Layout
from throwdown.agents.shapes import NetworkShape
from throwdown.envs.batch import MatchBatch
from throwdown.envs.vec_env import MatchVecEnv
from throwdown.support.errors import InputError
from throwdown.support.seeds import seed_or_random
from throwdown.support.threads import ThreadPool, split
from throwdown.training.config import NetworkConfig, PpoConfig
from throwdown.training.networks.built_in import BuiltInNetwork
from throwdown.training.networks.factory import NetworkFactory
from throwdown.training.networks.onnx_export import GraphExporter
from throwdown.training.networks.user_network import UserNetwork
from throwdown.training.ppo.batched_collector import BatchedCollector
from throwdown.training.ppo.compiled_collector import CompiledCollector
from throwdown.training.ppo.loss import ppo_loss
from throwdown.training.ppo.policy import SequencePolicy
from throwdown.training.ppo.rollout import Rollout
from throwdown.training.ppo.stepping_collector import SteppingCollector

GROUP_SIZE = 128
"""The most sequences that one thread differentiates at once. It is fixed, so that workers change no result."""
GROUP_ROUNDS = 4096
"""For a user's network, also the most rounds, and half a minibatch, so that long sequences keep two threads busy."""


class SequencePPO(OnPolicyAlgorithm):
    """Recurrent PPO with action masks.

    It trains on any VecEnv with vector observations and discrete actions, and much faster on ours, unwrapped.
    """

    policy: SequencePolicy  # type: ignore[assignment]

    def __init__(
        self,
        env: VecEnv,
        network: NetworkConfig | NetworkShape | NetworkFactory = NetworkConfig(),  # noqa: B008
        settings: PpoConfig = PpoConfig(),  # noqa: B008
        learning_rate: float | Schedule | None = None,
        seed: int | None = None,
        device: str = "cpu",
        workers: int = 1,
        tensorboard_log: str | None = None,
        verbose: int = 0,
    ) -> None:
        """`learning_rate` takes the place of the falling one in `settings`."""
        self.batch = _batch_of(env)
        has_votes = bool(self.batch and self.batch.observation.bank)
        self.shape = network.shape(has_votes) if isinstance(network, NetworkConfig) else network
        self._exporter: GraphExporter | None = None
        self.settings, self.threads = settings, ThreadPool(workers)
        self.all_action = settings.all_action and self.batch is not None
        super().__init__(
            SequencePolicy,  # type: ignore[arg-type]
            env,
            learning_rate or settings.learning_rate_at,
            settings.sequence,
            settings.gamma,
            settings.gae_lambda,
            settings.entropy,
            settings.value_weight,
            settings.max_grad_norm,
            use_sde=False,
            sde_sample_freq=-1,
            seed=seed_or_random(seed) % 2**32,
            device=device,
            tensorboard_log=tensorboard_log,
            verbose=verbose,
            supported_action_spaces=(spaces.Discrete,),
        )

    def _setup_model(self) -> None:
        self._setup_lr_schedule()
        self.set_random_seed(self.seed)
        features: Any = self.observation_space
        moves: Any = self.action_space
        if not isinstance(features, spaces.Box) or len(features.shape) != 1:
            raise InputError("SequencePPO needs vector observations")
        network = self._new_network(features.shape[0], int(moves.n)).to(self.device)
        self.policy = SequencePolicy(features, moves, self.lr_schedule, network)
        states = network.blank_state(self.n_envs).detach().cpu().numpy()
        self.rollout = self.rollout_buffer = Rollout.blank(states, self.n_steps, features.shape[0], moves.n)  # type: ignore[assignment]

    def _new_network(self, features: int, moves: int) -> BuiltInNetwork | UserNetwork:
        if isinstance(self.shape, NetworkFactory):
            return UserNetwork(self.shape, features, moves, self.batch.rules.game.payoffs if self.batch else None)
        layout = self.batch.observer.layout if self.batch else Layout(moves=moves, length=features)
        return BuiltInNetwork(self.shape, layout, moves)

    def set_env(self, env: Any, force_reset: bool = True) -> None:
        """Go on in another environment of the same kind and size, always with new matches."""
        if (_batch_of(env) is None) != (self.batch is None):
            raise InputError("SequencePPO cannot move between Throwdown's own VecEnv, unwrapped, and any other")
        super().set_env(env, force_reset=True)
        self.batch = _batch_of(env)

    def _setup_learn(self, *arguments: Any, **keywords: Any) -> tuple[int, BaseCallback]:
        observations = self._last_obs
        setup = super()._setup_learn(*arguments, **keywords)
        if self._last_obs is not observations:
            self.start_collecting()
        return setup

    def start_collecting(self) -> None:
        """Follow a reset of the environment."""
        self.collector: Any
        network, self._batch_calls = self.policy.network, self.batch.calls if self.batch else 0
        if self.batch and isinstance(network, UserNetwork):
            self.collector = BatchedCollector(self.batch, network, self.all_action)
        elif self.batch:
            self.collector = CompiledCollector(self.batch.matches, self.agent(), self.all_action, self.threads)
        elif self.env:
            self.collector = SteppingCollector(self.env, self._last_obs, network)

    def agent(self) -> Agent:
        """The policy as it stands, to save or play."""
        if not self.batch:
            raise InputError("only a policy trained on Throwdown's own VecEnv, unwrapped, can be an agent")
        stored, weights = self.stored_network(), self.policy.network.export_weights()
        return Agent(self.batch.rules, self.batch.observation, stored, weights, self.num_timesteps, self.seed)

    def stored_network(self) -> NetworkShape | GraphNetwork:
        """The network as an agent file describes it."""
        network = self.policy.network
        if not isinstance(network, UserNetwork):
            return network.shape
        self._exporter = self._exporter or GraphExporter(network)
        return self._exporter.graph()

    def collect_rollouts(self, env: VecEnv, callback: BaseCallback, rollout_buffer: Any, n_rollout_steps: int) -> bool:
        """Callbacks hear of each step, with `rewards`, `dones` and the `infos` of endings, once all are played."""
        callback.on_rollout_start()
        if self.batch and self.batch.calls != self._batch_calls:
            # Someone else, such as an evaluation, has used the environment, and our memories no longer fit its matches.
            self._last_obs = env.reset()  # type: ignore[assignment]
            self.start_collecting()
        for step, endings in enumerate(self.collector.collect(self.policy.network, self.rollout)):
            self.num_timesteps += self.n_envs
            infos: list[dict[str, Any]] = [{}] * self.n_envs
            for index, info in endings.items():
                infos[index] = info
            self._update_info_buffer(list(endings.values()))
            rewards, dones = self.rollout.rewards[:, step], self.rollout.starts[:, step + 1]
            callback.update_locals({"env": env, "rewards": rewards, "dones": dones, "infos": infos})
            if not callback.on_step():
                return False
        self.rollout.estimate_advantages(self.gamma, self.gae_lambda)
        callback.on_rollout_end()
        return True

    def train(self) -> None:
        self._update_learning_rate(self.policy.optimizer)
        parameters = [each for each in self.policy.parameters() if each.requires_grad]

        def differentiate(group: Rollout) -> tuple[tuple[Tensor, ...], dict[str, float]]:
            loss, figures = ppo_loss(self.policy.network, group, self.settings, self.all_action, self.device)
            return torch.autograd.grad(loss, parameters, materialize_grads=True), figures

        for _ in range(self.settings.epochs):
            for minibatch in self._minibatches():
                gradients, figures = zip(*self.threads.map(differentiate, minibatch), strict=True)
                for parameter, parts in zip(parameters, zip(*gradients, strict=True), strict=True):
                    # Fused Adam ignores strides, and would give a transposed gradient's entries to the wrong weights.
                    parameter.grad = (sum(parts[1:], parts[0]) / len(parts)).contiguous()
                torch.nn.utils.clip_grad_norm_(parameters, self.max_grad_norm, foreach=True)
                self.policy.optimizer.step()
                for name in figures[0]:
                    self.logger.record_mean(f"train/{name}", sum(each[name] for each in figures) / len(figures))
            self._n_updates += 1

    def _minibatches(self) -> list[list[Rollout]]:
        """Each in groups, for threads to share out."""
        minibatches = min(self.settings.minibatches, self.n_envs)
        size = GROUP_SIZE
        if isinstance(self.shape, NetworkFactory):
            size = min(size, math.ceil(GROUP_ROUNDS / self.n_steps), math.ceil(self.n_envs / minibatches / 2))
        groups_each = math.ceil(self.n_envs / minibatches / size) if self.device.type == "cpu" else 1
        groups = [self.rollout.part(slice(*part)) for part in split(self.n_envs, minibatches * groups_each)]
        return [groups[start:stop] for start, stop in split(len(groups), minibatches)]

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
    ) -> tuple[np.ndarray, Any]:
        return self.policy.predict(observation, state, episode_start, deterministic, action_masks)

    def save(self, path: Any, exclude: Any = None, include: Any = None) -> None:
        """As an agent file, not a pickle, so that SB3's checkpoint and best-model callbacks leave players."""
        self.agent().save(f"{str(path).removesuffix('.zip').removesuffix('.safetensors')}.safetensors")

    @classmethod
    def load(cls, path: Any, *arguments: Any, **keywords: Any) -> NoReturn:
        raise InputError(f"SequencePPO saves agent files; name {path} as a player, or as a config's start_from")


def _batch_of(env: VecEnv) -> MatchBatch | None:
    return env.batch if isinstance(env, MatchVecEnv) else None
