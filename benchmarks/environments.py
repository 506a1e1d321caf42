"""Rounds a second in our environments, beside PettingZoo's own `classic/rps-v2`. Matches are 1000 rounds."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pettingzoo

from throwdown.envs import make_vec_env, parallel_env

MATCHES = 1024


def best_rate(play: Callable[[], int]) -> float:
    def rate() -> float:
        start = time.perf_counter()
        return play() / (time.perf_counter() - start)

    return max(rate() for _ in range(5))


def two_seats(env: Any) -> Callable[[], int]:
    actions = [{"player_0": first, "player_1": second} for first, second in np.random.randint(0, 3, (1000, 2)).tolist()]

    def play() -> int:
        for _ in range(5):
            env.reset()
            for pair in actions:
                env.step(pair)
        return 5 * len(actions)

    return play


def batched(opponents: str, observation: str = "moves", count: int = MATCHES) -> Callable[[], int]:
    """Beneath the VecEnv's list of infos, and through the end of every match."""
    batch = make_vec_env(count, opponents, observation=observation).batch
    actions = np.random.randint(0, 3, (1000, count))
    batch.reset(1)

    def play() -> int:
        for row in actions:
            batch.step(row)
        return actions.size

    return play


if __name__ == "__main__":
    peer = best_rate(two_seats(pettingzoo.make("parallel", "classic/rps-v2", max_cycles=1000)))
    print(f"{'classic/rps-v2':<42}{peer:>12,.0f} rounds/s")
    for name, play, target in (
        ("our parallel env", two_seats(parallel_env()), " (target 5x)"),
        ("batched, last moves, the quiz bots", batched("quiz"), " (target 500x)"),
        ("batched, predictors, generated bots", batched("generated", "predictors", 128), ""),
    ):
        rate = best_rate(play)
        print(f"{name:<42}{rate:>12,.0f} rounds/s {rate / peer:>7.1f}x{target}")
