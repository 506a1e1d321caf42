"""Training speed and memory: the `quick` config and the example LSTM beside RecurrentPPO, tuned for speed.

Each runs in a process of its own, on every core, after a warm-up. Ours includes its checkpoints and evaluations.
"""

import multiprocessing
import os
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import gymnasium
import numpy as np

REPEATS = 3


class BareEnv(gymnasium.Env):
    """As little as an environment can do: one-hot last moves, against a cycle."""

    observation_space = gymnasium.spaces.Box(0, 1, (6,), np.float32)
    action_space = gymnasium.spaces.Discrete(3)

    def reset(self, *, seed: int | None = None, options: dict | None = None) -> tuple[np.ndarray, dict]:
        self.played = 0
        return np.zeros(6, np.float32), {}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict]:
        self.played += 1
        theirs, observation = self.played % 3, np.zeros(6, np.float32)
        observation[action] = observation[3 + theirs] = 1
        return observation, float((action - theirs + 1) % 3 - 1), self.played == 1000, False, {}


def recurrent_ppo() -> float:
    from sb3_contrib import RecurrentPPO
    from stable_baselines3.common.vec_env import DummyVecEnv

    policy = {"lstm_hidden_size": 64, "shared_lstm": True, "enable_critic_lstm": False, "net_arch": []}
    env = DummyVecEnv([BareEnv] * 128)
    model = RecurrentPPO("MlpLstmPolicy", env, n_steps=32, batch_size=4096, n_epochs=1, policy_kwargs=policy)
    model.learn(8192)
    start = time.perf_counter()
    return model.learn(400_000).num_timesteps / (time.perf_counter() - start)


def own_lstm() -> float:
    """The same LSTM as the peer's, in the whole league. The one export to ONNX, before training, is not timed."""
    from throwdown.training.config.loading import load_config
    from throwdown.training.run.trainer import Trainer

    config = load_config(Path(__file__).parents[1] / "examples" / "networks" / "lstm.yaml", ["seed=1", "steps=8192"])
    trainer = Trainer(config, workers=len(os.sched_getaffinity(0)))
    trainer.train()
    trainer.config = load_config(config, ["steps=1_000_000", "league.snapshot_every=100_000"])
    trainer.league.config, start = trainer.config.league, time.perf_counter()
    trainer.train()
    return (trainer.steps - config.steps) / (time.perf_counter() - start)


def quick() -> float:
    from throwdown.agents import load_agent
    from throwdown.training.run import train

    with tempfile.TemporaryDirectory() as folder:
        train("quick", f"{folder}/warm-up", overrides=["steps=8192"], seed=1)
        start = time.perf_counter()
        run = train("quick", f"{folder}/timed", seed=1, workers=len(os.sched_getaffinity(0)))
        return load_agent(run / "agent.safetensors").steps / (time.perf_counter() - start)


def with_peak_megabytes(trainer: Callable[[], float]) -> tuple[float, float]:
    return trainer(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(trainer: Callable[[], float]) -> tuple[float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(with_peak_megabytes, trainer).result()


if __name__ == "__main__":
    runs = [(*measure(recurrent_ppo), *measure(quick), *measure(own_lstm)) for _ in range(REPEATS)]
    theirs, their_memory, ours, our_memory, lstm, lstm_memory = map(statistics.median, zip(*runs, strict=True))
    print(f"RecurrentPPO  {theirs:>9,.0f} steps/s  {their_memory:>5.0f} MB")
    print(f"quick         {ours:>9,.0f} steps/s  {our_memory:>5.0f} MB  {ours / theirs:.2f}x (target 3x, under 2 GB)")
    print(f"example LSTM  {lstm:>9,.0f} steps/s  {lstm_memory:>5.0f} MB  {lstm / theirs:.2f}x (target 1x)")
