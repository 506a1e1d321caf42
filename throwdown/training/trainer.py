"""A learner, its league and its matches, put together from a config."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from throwdown.agents import Agent, AgentEntrant
from throwdown.envs.batch import MatchBatch
from throwdown.envs.vec_env import MatchVecEnv
from throwdown.roster import resolve_one
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.training.config import Config
from throwdown.training.league import League
from throwdown.training.learners import LEARNERS


class Trainer:
    """Trains in memory. `run.py` adds the folder, checkpoints and curves."""

    def __init__(self, config: Config, workers: int = 1, start: Agent | None = None) -> None:
        """`start` takes the place of the config's `start_from`."""
        self.config = config = config.model_copy(update={"seed": seed_or_random(config.seed)})
        self.seed, self.rules = config.seed or 0, config.parsed_rules()
        _require_device(config.device)
        start = start or _starting_agent(config)
        self._blank = replace(start, rules=self.rules) if start else _blank_agent(config)
        self.league = League(config.league, self.rules, self._blank)
        self.batch = MatchBatch(
            config.ppo.matches, self.rules, self._blank.observation, self.league, config.match_bonus, True, workers
        )
        self.env = MatchVecEnv(self.batch)
        self.learner = LEARNERS[config.algorithm](self.env, self._blank.network, config, self.seed, workers)
        self.model = self.learner.model
        self.model.set_logger(Logger(None, []))
        if start:
            self.learner.import_weights(start.weights)
        self.league.follow(self.learner.export_weights(), 0)

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    def agent(self) -> Agent:
        met = dict.fromkeys([*self._blank.trained_against, *self.league.scripted_names()])
        return replace(
            self._blank,
            weights=self.learner.export_weights(),
            steps=self.steps,
            seed=self.seed,
            trained_against=tuple(met),
            config=self.config.model_dump(),
        )

    def train(self, callbacks: list[BaseCallback] | None = None) -> None:
        """Spend what is left of the budget."""
        with _one_torch_thread():
            remaining = self.config.steps - self.steps
            self.model.learn(remaining, [_Upkeep(self), *(callbacks or [])], None, reset_num_timesteps=False)  # type: ignore[arg-type]

    def close(self) -> None:
        self.env.close()


class _Upkeep(BaseCallback):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__()
        self.trainer = trainer

    def _on_rollout_start(self) -> None:
        trainer = self.trainer
        trainer.league.follow(trainer.learner.export_weights(), trainer.steps)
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


def _starting_agent(config: Config) -> Agent | None:
    if config.start_from is None:
        return None
    entrant = resolve_one(config.start_from, config.parsed_rules())
    if not isinstance(entrant, AgentEntrant):
        raise InputError(f'start_from must be a trained agent, and "{config.start_from}" is not one')
    return entrant.agent


def _blank_agent(config: Config) -> Agent:
    rules, observation, shape = config.parsed_rules(), config.parsed_observation(), config.network_shape()
    weights = {}
    for name, (outputs, inputs) in shape.layers(observation.layout(rules.moves)).items():
        weights[f"{name}.weight"] = np.zeros((outputs, inputs), np.float32)
        weights[f"{name}.bias"] = np.zeros(outputs, np.float32)
    return Agent(rules, observation, shape, weights)
