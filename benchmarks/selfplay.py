"""Ways for a league without scripted bots to make its own variety: `memory-selfplay`, short, with one thing changed.

Each is scored against the generated bots, which none of them has met. Name rows to run only those.
"""

import sys
from collections.abc import Callable

import numpy as np

from throwdown.agents.agent import Weights
from throwdown.envs import make_vec_env
from throwdown.tournament import Estimate, mean_interval
from throwdown.training.config import NetworkConfig, PpoConfig
from throwdown.training.config_file import load_config
from throwdown.training.ppo import SequencePPO
from throwdown.training.run.trainer import Trainer

ROLLOUTS, MATCHES, ROUNDS = 6, 64, 500
PLAIN = "league.snapshot_noise=0", "league.handicap=0"


def new_trainer(*overrides: str) -> Trainer:
    short = f"rules=classic:rounds={ROUNDS}", f"ppo.sequence={ROUNDS}", f"league.snapshot_every={MATCHES * ROUNDS}"
    return Trainer(load_config("memory-selfplay", ["seed=1", *short, *overrides]))


def learn_one_rollout(trainer: Trainer, rate: float) -> None:
    trainer.model.lr_schedule = lambda _: rate
    trainer.model.learn(1, reset_num_timesteps=False)


def returns(model: SequencePPO) -> np.ndarray:
    """Each match's expected net points, without learning."""
    model.collector.collect(model.rollout)
    return model.rollout.rewards.sum(1)


def score(weights: Weights) -> Estimate:
    env = make_vec_env(96, "generated", observation="moves:n=6", seed=1)
    model = SequencePPO(env, NetworkConfig(factory="memory"), PpoConfig(sequence=1000), seed=1)
    model.policy.network.import_weights(weights)
    env.reset()
    model.start_collecting()
    return mean_interval(returns(model))


def league(*overrides: str) -> Weights:
    trainer = new_trainer(*overrides)
    for rollout in range(ROLLOUTS):
        rate = trainer.config.ppo.learning_rate_at(1 - (rollout + 1) / (ROLLOUTS + 1))
        trainer.league.update(trainer.weights(), trainer.steps)
        trainer.env.reset()
        trainer.model.start_collecting()
        learn_one_rollout(trainer, rate)
    return trainer.weights()


ROWS: dict[str, Callable[[], Weights]] = {
    "untrained": lambda: new_trainer().weights(),
    "plain": lambda: league(*PLAIN),
    "noise": lambda: league("league.handicap=0"),
    "handicaps": lambda: league("league.snapshot_noise=0"),
    "both": league,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        print(f"{name:12}{score(ROWS[name]())}", flush=True)
