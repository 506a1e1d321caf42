"""Recurrent PPO that feeds whole sequences to the network, takes action masks, and learns from every move's payoff."""

import math
from collections.abc import Mapping, Sequence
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
from throwdown.agents.agent import Weights
from throwdown.agents.policies.graph import GraphNetwork
from throwdown.agents.shapes import NetworkShape
from throwdown.envs.batch import MatchBatch
from throwdown.envs.sb3_env import MatchVecEnv
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.support.seeds import seed_or_random
from throwdown.support.threads import ThreadPool, split
from throwdown.training.config.schema import NetworkConfig, PpoConfig
from throwdown.training.networks.factory import NetworkFactory
from throwdown.training.ppo.batch import LossBatch
from throwdown.training.ppo.collector import Arrays, OpponentIndex
from throwdown.training.ppo.kinds import kind_of
from throwdown.training.ppo.loss import Gradients, gradients_of, ppo_terms
from throwdown.training.ppo.policy import SequencePolicy
from throwdown.training.ppo.rollout import Rollout
from throwdown.training.ppo.stepping_collector import SteppingCollector
from throwdown.training.ppo.user_loss import UserLoss


class SequencePPO(OnPolicyAlgorithm):
    """Recurrent PPO with action masks.

    It trains on any VecEnv with vector observations and discrete actions, and much faster on ours, unwrapped.

    Args:
        env: The VecEnv.
        network: The network to train, as in a config's `network`.
        settings: The hyperparameters and any loss of your own, as in a config's `ppo`, with the same defaults for the
            game. Whatever falls toward a final value does so over each call of `learn`.
        learning_rate: A rate or a schedule, in place of the falling one in `settings`.
        seed: By default, it comes from the system.
        device: The torch device.
        workers: The number of threads, which changes no result.
        tensorboard_log: A folder for the curves.
        verbose: 1 prints them.
        families: Each opponent's family, by its name, for a loss of your own.
    """

    policy: SequencePolicy  # type: ignore[assignment]
    schedule_start: int | None = None
    """The step at which the schedules begin, if not where this call of `learn` does."""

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
        families: Mapping[str, str] | None = None,
    ) -> None:
        self.batch = _batch_of(env)
        rules = env.get_attr("rules", 0)[0] if isinstance(env, VecEnv) and env.has_attr("rules") else None
        rules = rules if isinstance(rules, Rules) else Rules()
        settings = settings.suited_to(rules)
        self._scale: float = rules.scale
        self._opponents_met: set[str] = set()
        has_votes = bool(self.batch and self.batch.observation.bank)
        self.kind = kind_of(network.shape(has_votes) if isinstance(network, NetworkConfig) else network)
        if settings.alignment and not self.batch:
            raise InputError("alignment needs the opponent's rewards, which only our own VecEnv, unwrapped, gives")
        self.user_loss = UserLoss(settings.loss, settings.loss_options) if settings.loss else None
        self.opponents = OpponentIndex(families or {})
        self.settings, self.threads = settings, ThreadPool(workers)
        self._remaining = 1.0
        self.all_action = settings.all_action and self.batch is not None
        super().__init__(
            SequencePolicy,  # type: ignore[arg-type]
            env,
            learning_rate or (lambda _: settings.learning_rate_at(self._remaining)),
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
        network = self.kind.new_network(features.shape[0], int(moves.n), self.batch).to(self.device)
        self.policy = SequencePolicy(features, moves, self.lr_schedule, network)
        states = network.blank_state(self.n_envs).detach().cpu().numpy()
        self.rollout = self.rollout_buffer = Rollout.blank(states, self.n_steps, features.shape[0], moves.n)  # type: ignore[assignment]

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

    def reset_matches(self, seed: int) -> None:
        """Start every match of our own VecEnv, from this seed."""
        batch: Any = self.batch
        self.kind.reset(batch, seed)
        self._last_obs = batch.observer.features
        self.start_collecting()

    def start_collecting(self) -> None:
        """Follow a reset of the environment."""
        self.collector: Any
        network, self._batch_calls = self.policy.network, self.batch.calls if self.batch else 0
        if self.batch:
            self.collector = self.kind.new_collector(network, self.batch, self.opponents, self.all_action, self.threads)
        elif self.env:
            self.collector = SteppingCollector(self.env, self._last_obs, network, self._scale)

    def agent(self) -> Agent:
        """The policy as it stands, to save or play."""
        if not self.batch:
            raise InputError("only a policy trained on Throwdown's own VecEnv, unwrapped, can be an agent")
        stored, weights = self.stored_network(), self.export_weights()
        met = tuple(sorted(self._opponents_met))
        return Agent(self.batch.rules, self.batch.observation, stored, weights, self.num_timesteps, self.seed, met)

    def stored_network(self) -> NetworkShape | GraphNetwork:
        """The network as an agent file describes it."""
        return self.kind.stored(self.policy.network)

    def export_weights(self) -> Weights:
        return self.policy.network.export_weights()

    def import_weights(self, weights: Weights) -> None:
        self.policy.network.import_weights(weights)

    def match_state(self) -> Arrays:
        return self.collector.state_dict()

    def load_match_state(self, arrays: Arrays) -> None:
        self.collector.load_state_dict(arrays)

    def collect_rollouts(self, env: VecEnv, callback: BaseCallback, rollout_buffer: Any, n_rollout_steps: int) -> bool:
        """Callbacks hear of each step, with `rewards`, `dones` and the `infos` of endings, once all are played."""
        callback.on_rollout_start()
        start = self._num_timesteps_at_start if self.schedule_start is None else self.schedule_start
        self._remaining = 1 - (self.num_timesteps - start) / (self._total_timesteps - start)
        if self.batch:
            self._opponents_met.update(getattr(self.batch.matches.matchmaker, "names_so_far", ()))
            self.batch.steps += n_rollout_steps
        if self.batch and self.batch.calls != self._batch_calls:
            # Someone else, such as an evaluation, has used the environment, and our states no longer fit its matches.
            self._last_obs = env.reset()  # type: ignore[assignment]
            self.start_collecting()
        for step, endings in enumerate(self.collector.collect(self.rollout)):
            self.num_timesteps += self.n_envs
            infos: list[dict[str, Any]] = [{}] * self.n_envs
            for index, info in endings.items():
                infos[index] = info
            self._update_info_buffer(list(endings.values()))
            rewards, dones = self.rollout.rewards[:, step] * self._scale, self.rollout.starts[:, step + 1]
            callback.update_locals({"env": env, "rewards": rewards, "dones": dones, "infos": infos})
            if not callback.on_step():
                return False
        self.rollout.estimate_advantages(self.gamma, gae_lambda := self.current_settings().gae_lambda)
        if self.user_loss or self.settings.alignment:
            self.rollout.estimate_opponents_advantages(self.gamma, gae_lambda)
            self.rollout.align_advantages(self.gamma)
        callback.on_rollout_end()
        return True

    def current_settings(self) -> PpoConfig:
        """The settings at this point of the run."""
        return self.settings.at(self._remaining)

    def train(self) -> None:
        self._update_learning_rate(self.policy.optimizer)
        parameters = [each for each in self.policy.parameters() if each.requires_grad]
        for _ in range(self.settings.epochs):
            for minibatch in self._minibatches():
                results = self.threads.map(lambda group: self._differentiate(group, parameters), minibatch)
                gradients, figures = zip(*results, strict=True)
                for parameter, parts in zip(parameters, zip(*gradients, strict=True), strict=True):
                    # Fused Adam ignores strides, and would give a transposed gradient's entries to the wrong weights.
                    parameter.grad = (sum(parts[1:], parts[0]) / len(parts)).contiguous()
                torch.nn.utils.clip_grad_norm_(parameters, self.max_grad_norm)
                self.policy.optimizer.step()
                for name in dict.fromkeys(name for each in figures for name in each):
                    self.logger.record_mean(f"train/{name}", sum(each.get(name, 0) for each in figures) / len(figures))
            self._n_updates += 1

    def _differentiate(self, group: Rollout, parameters: Sequence[Tensor]) -> tuple[Gradients, dict[str, float]]:
        """The gradients of some sequences' loss, and their figures for the curves."""
        batch = LossBatch.of(group, self.opponents, self.gamma, self.num_timesteps, self.device)
        state = torch.as_tensor(group.initial_states, device=self.device)
        masks = None if group.masks.all() else batch.masks
        outputs, _ = self.policy.network(batch.features, state, group.starts[:, :-1].T, masks)
        terms, figures = ppo_terms(batch, outputs, self.current_settings(), self.all_action)
        if self.user_loss:
            gradients, terms = self.user_loss.differentiate(batch, outputs.output, terms, parameters)
        else:
            gradients = gradients_of(terms, parameters)
        figures |= {f"{name}_loss": term for name, term in terms.items()}
        return gradients, {name: float(figure.detach()) for name, figure in figures.items()}

    def _minibatches(self) -> list[list[Rollout]]:
        """Each in groups, for threads to share out."""
        minibatches = min(self.settings.minibatches, self.n_envs)
        size = self.kind.group_size(self.n_envs / minibatches, self.n_steps)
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
