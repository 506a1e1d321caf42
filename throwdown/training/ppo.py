"""Recurrent PPO that feeds whole sequences to the network, takes action masks, and learns from every move's payoff."""

import math
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.vec_env import VecEnv
from torch import Tensor

from throwdown.agents.shapes import NetworkShape
from throwdown.envs.batch import MatchBatch
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.support.threads import Crew
from throwdown.training.config import PpoConfig
from throwdown.training.policy import SequencePolicy
from throwdown.training.rollout import Rollout

GROUP_SIZE = 128
"""On a CPU, the most matches that one thread takes through the network at once."""


class SequencePPO(OnPolicyAlgorithm):
    """It trains on any VecEnv with vector observations and up to five actions; ours also tells it the payoffs."""

    policy: SequencePolicy  # type: ignore[assignment]

    def __init__(
        self,
        env: VecEnv,
        shape: NetworkShape,
        settings: PpoConfig = PpoConfig(),  # noqa: B008
        learning_rate: float | Schedule | None = None,
        seed: int | None = None,
        device: str = "cpu",
        workers: int = 1,
        tensorboard_log: str | None = None,
    ) -> None:
        self.shape, self.settings, self.crew = shape, settings, Crew(workers)
        self.batch: MatchBatch | None = getattr(env.unwrapped, "batch", None)
        self.all_action = settings.all_action and self.batch is not None
        if self.all_action and self.batch and self.batch.gains() is None:
            raise InputError("under Dynamite, ppo.all_action needs the predictors observation, which prices the sticks")
        super().__init__(
            SequencePolicy,  # type: ignore[arg-type]
            env,
            learning_rate or settings.learning_rate,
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
            supported_action_spaces=(spaces.Discrete,),
        )

    def _setup_model(self) -> None:
        self._setup_lr_schedule()
        self.set_random_seed(self.seed)
        layout = self.batch.observer.layout if self.batch else None
        space: Any = self.observation_space
        self.policy = SequencePolicy(space, self.action_space, self.lr_schedule, self.shape, layout).to(self.device)  # type: ignore[arg-type]
        self.masked = (
            self.batch.rules.has_dynamite if self.batch else bool(self.env and self.env.has_attr("action_masks"))
        )

        minibatches = min(self.settings.minibatches, self.n_envs)
        groups_each = math.ceil(self.n_envs / minibatches / GROUP_SIZE) if self.device.type == "cpu" else 1
        self.rollouts = [
            Rollout(slice(*part), self.n_steps, space.shape[0], self.policy.network)
            for part in Crew(minibatches * groups_each).split(self.n_envs)
        ]
        self.minibatches = [self.rollouts[start:stop] for start, stop in Crew(minibatches).split(len(self.rollouts))]
        self.rollout_buffer = self.rollouts  # type: ignore[assignment]

    def collect_rollouts(self, env: VecEnv, callback: BaseCallback, rollout_buffer: Any, n_rollout_steps: int) -> bool:
        callback.on_rollout_start()
        network = self.policy.network
        # Seeded by the step, so that a checkpoint need not hold a generator.
        rng = np.random.default_rng(derive_seed(self.seed or 0, "moves", self.num_timesteps))
        for step, noise in enumerate(rng.gumbel(size=(n_rollout_steps, env.num_envs, network.moves))):
            self._store_observations(env, step)
            self.crew.map(lambda rollout: rollout.act(network, step, self.masked, noise), self.rollouts)  # noqa: B023
            actions = np.concatenate([rollout.actions[step] for rollout in self.rollouts])
            gains = self.batch.gains() if self.batch and self.all_action else None
            new_obs, rewards, dones, infos = env.step(actions)
            self.num_timesteps += env.num_envs
            self._last_obs, self._last_episode_starts = new_obs, dones  # type: ignore[assignment]
            ended = np.flatnonzero(dones)
            self._store_results(step, rewards, gains, {index: infos[index].get("match_bonus", 0) for index in ended})
            self._update_info_buffer([infos[index] for index in ended])
            callback.update_locals(locals())
            if not callback.on_step():
                return False
        self._store_observations(env, n_rollout_steps)
        self.crew.map(self._close_rollout, self.rollouts)
        callback.on_rollout_end()
        return True

    def _store_observations(self, env: VecEnv, step: int) -> None:
        observations: Any = self._last_obs
        starts: Any = self._last_episode_starts
        if self.masked:
            masks = self.batch.action_masks() if self.batch else np.array(env.env_method("action_masks"), bool)
        for rollout in self.rollouts:
            rollout.features[step], rollout.starts[step] = observations[rollout.matches], starts[rollout.matches]
            if self.masked:
                rollout.masks[step] = masks[rollout.matches]

    def _store_results(
        self, step: int, rewards: np.ndarray, gains: np.ndarray | None, bonuses: dict[int, float]
    ) -> None:
        theirs = self.batch.their_moves if self.batch else np.full(len(rewards), -1)
        if gains is not None:
            payoffs = gains[np.arange(len(theirs)), :, theirs] * (theirs >= 0)[:, None]
            # The expected payoff joins these when the rollout closes.
            rewards = np.zeros_like(rewards)
            rewards[list(bonuses)] = list(bonuses.values())
        for rollout in self.rollouts:
            rollout.rewards[step], rollout.their_moves[step] = rewards[rollout.matches], theirs[rollout.matches]
            if gains is not None:
                rollout.payoffs[step] = payoffs[rollout.matches]

    def _close_rollout(self, rollout: Rollout) -> None:
        rollout.evaluate(self.policy.network, self.n_steps, self.masked)
        if self.all_action:
            rollout.rewards += (np.exp(rollout.log_mixes) * rollout.payoffs).sum(-1)
        rollout.estimate_advantages(self.gamma, self.gae_lambda)

    def train(self) -> None:
        self._update_learning_rate(self.policy.optimizer)
        parameters = list(self.policy.parameters())

        def differentiate(rollout: Rollout) -> tuple[tuple[Tensor, ...], dict[str, float]]:
            loss, figures = self._loss(rollout)
            return torch.autograd.grad(loss, parameters), figures

        for _ in range(self.settings.epochs):
            for minibatch in self.minibatches:
                gradients, figures = zip(*self.crew.map(differentiate, minibatch), strict=True)
                for parameter, parts in zip(parameters, zip(*gradients, strict=True), strict=True):
                    parameter.grad = sum(parts[1:], parts[0]).div_(len(parts))
                torch.nn.utils.clip_grad_norm_(parameters, self.max_grad_norm)
                self.policy.optimizer.step()
                for name in figures[0]:
                    self.logger.record_mean(f"train/{name}", sum(each[name] for each in figures) / len(figures))
            self._n_updates += 1

    def _loss(self, rollout: Rollout) -> tuple[Tensor, dict[str, float]]:
        def tensor(array: np.ndarray) -> Tensor:
            return torch.as_tensor(array, device=self.device)

        settings = self.settings
        masks = tensor(rollout.masks[:-1]) if self.masked else None
        outputs, _ = self.policy.network(
            tensor(rollout.features[:-1]), rollout.opening_state, rollout.starts[:-1], masks
        )
        log_mix, mix = outputs.log_mix, outputs.log_mix.exp()

        actions, advantages = tensor(rollout.actions)[None], tensor(rollout.advantages)
        log_ratio = (log_mix - tensor(rollout.log_mixes).movedim(-1, 0)).gather(0, actions)[0]
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        policy_loss = -torch.min(ratio * advantages, clipped * advantages).mean()
        if self.all_action:
            # The rewards behind these advantages do not depend on the move sampled, so they hold only its later effects.
            expected_payoff = (mix * tensor(rollout.payoffs).movedim(-1, 0)).sum(0).mean()
            policy_loss = settings.future_weight * policy_loss - expected_payoff

        returns = tensor(rollout.values[:-1]) + (1 - self.gamma) * advantages
        value_loss = (outputs.value - returns).square().mean()

        entropy = -(mix * log_mix).sum(0).mean()
        divergence = -entropy if outputs.log_prior is None else -entropy - (mix * outputs.log_prior).sum(0).mean()

        theirs = tensor(rollout.their_moves)
        prediction_loss = -(outputs.log_forecast.gather(0, theirs.clamp(min=0)[None])[0] * (theirs >= 0)).mean()

        loss = policy_loss + self.vf_coef * value_loss + self.ent_coef * divergence
        loss = loss + settings.prediction_weight * prediction_loss
        with torch.no_grad():
            figures = {
                "policy_loss": policy_loss,
                "value_loss": value_loss,
                "prediction_loss": prediction_loss,
                "entropy": entropy,
                "prediction_accuracy": (outputs.log_forecast.max(0).indices == theirs).float().mean(),
            }
            return loss, {name: float(figure) for name, figure in figures.items()}

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
    ) -> tuple[np.ndarray, Any]:
        return self.policy.predict(observation, state, episode_start, deterministic, action_masks)

    def _excluded_save_params(self) -> list[str]:
        return [*super()._excluded_save_params(), "batch", "crew", "rollouts", "minibatches"]
