"""A learner, its league and its matches, put together from a config."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from throwdown.agents import Agent
from throwdown.agents.agent import Weights
from throwdown.agents.shapes import observation_for
from throwdown.envs.batch import MatchBatch
from throwdown.envs.sb3_env import MatchVecEnv
from throwdown.envs.slots import BatchedMatches
from throwdown.game.draws import RulesDraw
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed, seed_or_random
from throwdown.training.config.schema import Config, LeagueConfig, Shares
from throwdown.training.league.matchmaker import League
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.ppo import SequencePPO
from throwdown.training.ppo.kinds import kind_of
from throwdown.training.ppo.stock import StockPPO

ONLY_THE_PARTNER = LeagueConfig(shares=Shares(generated=0, zoo=0, players=0, current=1, snapshots=0))


class Trainer:
    """Trains in memory. `train` adds the folder, checkpoints and curves."""

    def __init__(self, config: Config, workers: int = 1, pool: OpponentPool | None = None, learner: int = 0) -> None:
        """`pool` takes the place of the players that the config names. `learner` is 1 or 2 for one of two."""
        self.config = config = config.model_copy(update={"seed": seed_or_random(config.seed)})
        self.seed, self.rules, self.workers = config.seed or 0, config.parsed_rules(), workers
        draw, league = config.parsed_draw(), config.league
        self.partner = self
        """The learner whose policy its league's `current` plays."""
        if learner:
            self.seed, self.rules = derive_seed(self.seed, "learner", learner), self.rules.seatings[1 - learner]
            sources = tuple(each for each in draw.sources if each.example.seat in (0, self.rules.seat or learner))
            draw, league = RulesDraw(self.rules, sources), ONLY_THE_PARTNER
        _require_device(config.device)
        self.pool = pool = pool or OpponentPool.of(config)
        self.observation = observation_for(pool.start.observation if pool.start else config.observation, draw)
        shape = config.network_shape(pool.start)
        new_copy = functools.partial(kind_of(shape).new_copy, draw.widest, self.observation)
        self.league = League(league, draw, new_copy, self.seed, pool.weighted_players(), pool.held_out)
        # Short sequences should show every part of a match; whole ones are best left whole.
        stagger = config.ppo.sequence < self.rules.rounds
        self.matches = BatchedMatches(config.ppo.matches, draw, self.league, config.match_bonus, stagger)
        self.env = MatchVecEnv(MatchBatch(self.matches, self.observation))
        self.model: SequencePPO | StockPPO
        if config.algorithm == "ppo":
            self.model = SequencePPO(
                self.env, shape, config.ppo, None, self.seed, config.device, workers, families=self.league.families()
            )
            self.model.schedule_start = 0
        else:
            self.model = StockPPO(self.env, shape, config.ppo, self.seed, config.device)
        self.model.set_logger(Logger(None, []))
        if pool.start:
            self.model.import_weights(pool.start.weights)
        self.league.update(self.model.export_weights(), 0)
        self.model.reset_matches(derive_seed(self.seed, "matches"))

    @property
    def steps(self) -> int:
        return self.model.num_timesteps

    def weights(self) -> Weights:
        """The network's weights. They are checked, so that a run that diverges keeps its last sound checkpoint."""
        weights = self.model.export_weights()
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise InputError(
                f"training diverged by step {self.steps:,}; lower ppo.learning_rate or the losses' weights"
            )
        return weights

    def agent(self) -> Agent:
        met_before = self.pool.start.trained_against if self.pool.start else ()
        return Agent(
            rules=self.rules,
            observation=self.observation,
            weights=self.weights(),
            network=self.model.stored_network(),
            steps=self.steps,
            seed=self.config.seed,
            trained_against=tuple(dict.fromkeys([*met_before, *self.league.scripted_names()])),
            config=self.config.model_dump(),
        )

    def train(self, callbacks: list[BaseCallback] | None = None) -> None:
        """Spend what is left of the budget."""
        for _ in self.updates(callbacks or []):
            pass

    def updates(self, callbacks: list[BaseCallback]) -> Iterator[None]:
        """SB3's `learn`, which pauses after each update, where a run can be taken up again exactly."""
        model: Any = self.model
        total, callback = model._setup_learn(self.config.steps - self.steps, callbacks, reset_num_timesteps=False)
        with _one_torch_thread():
            callback.on_training_start({}, {})
        while self.steps < total:
            with _one_torch_thread():
                self._prepare_rollout()
                if not model.collect_rollouts(model.env, callback, model.rollout_buffer, model.n_steps):
                    break
                model._update_current_progress_remaining(self.steps, total)
                model.train()
            yield
        with _one_torch_thread():
            callback.on_training_end()

    def _prepare_rollout(self) -> None:
        self.league.update(self.partner.weights(), self.steps)
        # RecurrentPPO draws from the global generators; seeding them by the step lets it resume exactly.
        seed = derive_seed(self.seed, "rollout", self.steps) % 2**32
        # A device has a generator of its own. Seeding them all is slower, so the CPU alone is spared that.
        (torch.default_generator if self.model.device.type == "cpu" else torch).manual_seed(seed)
        np.random.seed(seed)

    def close(self) -> None:
        self.env.close()
        for opponent in self.pool.evaluation_opponents:
            opponent.close()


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
