"""A learner, its league and its matches, put together from a config."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from throwdown.agents import Agent
from throwdown.agents.agent import Weights
from throwdown.agents.graph import GraphNetwork
from throwdown.agents.shapes import NetworkShape
from throwdown.envs.batch import MatchBatch
from throwdown.envs.batched_matches import BatchedMatches
from throwdown.envs.vec_env import MatchVecEnv
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.training.config import Config
from throwdown.training.league.matchmaker import League
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.networks.factory import NetworkFactory
from throwdown.training.run.algorithms import ALGORITHMS


class Trainer:
    """Trains in memory. `train` adds the folder, checkpoints and curves."""

    def __init__(self, config: Config, workers: int = 1, pool: OpponentPool | None = None) -> None:
        """`pool` takes the place of the players that the config names."""
        self.config = config = config.model_copy(update={"seed": seed_or_random(config.seed)})
        self.seed, self.rules, self.workers = config.seed or 0, config.parsed_rules(), workers
        _require_device(config.device)
        self.pool = pool or OpponentPool.of(config)
        start = self.pool.start
        self._blank = replace(start, rules=self.rules) if start else _blank_agent(config)
        self.league = League(config.league, self.rules, self._blank, self.pool, self.seed)
        # Short sequences should show every part of a match; whole ones are best left whole.
        stagger = config.ppo.sequence < self.rules.rounds
        self.matches = BatchedMatches(config.ppo.matches, self.rules, self.league, config.match_bonus, stagger)
        self.env = MatchVecEnv(MatchBatch(self.matches, self._blank.observation))
        built_in = self._blank.network if isinstance(self._blank.network, NetworkShape) else None
        shape = built_in or self.pool.factory or config.network_shape()
        self.algorithm = ALGORITHMS[config.algorithm](self.env, shape, config, self.seed, workers)
        self.model = self.algorithm.model
        self.model.set_logger(Logger(None, []))
        if start:
            self.algorithm.import_weights(start.weights)
        self.league.follow(self.algorithm.export_weights(), 0)
        self.algorithm.reset(derive_seed(self.seed, "matches"))

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    def weights(self) -> Weights:
        """They are checked, so that a run that diverges stops, and keeps its last sound checkpoint."""
        weights = self.algorithm.export_weights()
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise InputError(
                f"training diverged by step {self.steps:,}; lower ppo.learning_rate or the losses' weights"
            )
        return weights

    def agent(self) -> Agent:
        met = dict.fromkeys([*self._blank.trained_against, *self.league.scripted_names()])
        return replace(
            self._blank,
            weights=self.weights(),
            network=self.algorithm.stored_network(),
            steps=self.steps,
            seed=self.seed,
            trained_against=tuple(met),
            config=self.config.model_dump(),
        )

    def train(self, callbacks: list[BaseCallback] | None = None) -> None:
        """Spend what is left of the budget."""
        with _one_torch_thread():
            remaining = self.config.steps - self.steps
            self.model.learn(remaining, [*(callbacks or []), _Upkeep(self)], None, reset_num_timesteps=False)  # type: ignore[arg-type]

    def close(self) -> None:
        self.env.close()
        for opponent in self.pool.evaluation_opponents:
            opponent.close()


class _Upkeep(BaseCallback):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer = trainer

    def _on_rollout_start(self) -> None:
        trainer = self.trainer
        trainer.league.follow(trainer.weights(), trainer.steps)
        # RecurrentPPO draws from the global generators; seeding them by the step lets it resume exactly.
        seed = derive_seed(trainer.seed, "rollout", trainer.steps) % 2**32
        torch.default_generator.manual_seed(seed)
        np.random.seed(seed)

    def _on_step(self) -> bool:
        return True


@contextlib.contextmanager
def _one_torch_thread() -> Iterator[None]:
    """Our own threads share out the work. Torch's would compete with them, and reorder sums by their number."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _require_device(name: str) -> None:
    try:
        if name != "auto":
            torch.zeros(1, device=name).cpu()
    except Exception as error:
        raise InputError(f'torch cannot use the device "{name}" here; try device: cpu') from error


def _blank_agent(config: Config) -> Agent:
    rules, observation, shape = config.parsed_rules(), config.parsed_observation(), config.network_shape()
    if isinstance(shape, NetworkFactory):
        return Agent(rules, observation, GraphNetwork(shape.spec, shape.options), {})
    sizes = shape.weight_shapes(observation.layout(rules))
    return Agent(rules, observation, shape, {name: np.zeros(size, np.float32) for name, size in sizes.items()})
