"""Stock PPO's speed with half its matches against snapshots, beside its speed against generated bots alone.

It runs on one core, and is timed after a warm-up in which all eight snapshots are taken and come into play.
"""

import time

import torch
from stable_baselines3 import PPO

from throwdown.envs import make_vec_env
from throwdown.training import SelfPlay

ROUNDS = 100
SETTINGS = {
    # Matches, PPO's settings, and the steps to time.
    "64 matches, 4 epochs of batches of 256": (64, {"n_steps": 64, "batch_size": 256, "n_epochs": 4}, 40_000),
    "256 matches, 1 epoch of batches of 4096": (256, {"n_steps": 32, "batch_size": 4096, "n_epochs": 1}, 250_000),
}


def steps_a_second(matches: int, settings: dict, steps: int, share: float) -> float:
    model = PPO("MlpPolicy", make_vec_env(matches, "generated", f"classic:rounds={ROUNDS}"), seed=1, **settings)
    self_play = SelfPlay(share, every=matches * ROUNDS // 4) if share else None
    warm_steps = model.learn(4 * matches * ROUNDS, self_play).num_timesteps
    start = time.process_time()
    model.learn(steps, self_play, reset_num_timesteps=False)
    return (model.num_timesteps - warm_steps) / (time.process_time() - start)


if __name__ == "__main__":
    torch.set_num_threads(1)
    for name, setting in SETTINGS.items():
        bots, snapshots = (steps_a_second(*setting, share) for share in (0, 0.5))
        print(
            f"{name:<42}bots {bots:>8,.0f} steps/s, snapshots {snapshots:>8,.0f}: {snapshots / bots:.2f}x (target 0.5x)"
        )
