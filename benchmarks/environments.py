"""Rounds a second in our environments, beside PettingZoo's own `classic/rps-v2`.

Matches are 1000 rounds. Every row times whole `step` calls on one core, through the ends of matches.
"""

import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import pettingzoo

from throwdown.envs import make_vec_env, parallel_batch, parallel_env

MATCHES = 1024


def best_rate(play: Callable[[], int]) -> float:
    def rate() -> float:
        start = time.process_time()
        return play() / (time.process_time() - start)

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


def batched(env: Any) -> Callable[[], int]:
    actions = np.random.randint(0, 3, (1000, env.num_envs))
    env.reset()

    def play() -> int:
        for row in actions:
            env.step(row)
        return actions.size

    return play


def both_seats() -> Callable[[], int]:
    env, moves = parallel_batch(MATCHES), np.random.randint(0, 3, (1000, 2, MATCHES))
    actions = [{"player_0": first, "player_1": second} for first, second in moves]
    env.reset()

    def play() -> int:
        for pair in actions:
            env.step(pair)
        return len(actions) * MATCHES

    return play


def vector(opponents: str, observation: str = "moves", count: int = MATCHES) -> Any:
    """In this mode, every step plays a round in every match."""
    settings = {"opponents": opponents, "observation": observation, "autoreset_mode": "SameStep"}
    return gymnasium.make_vec("throwdown/Match-v0", count, **settings)


if __name__ == "__main__":
    peer = best_rate(two_seats(pettingzoo.make("parallel", "classic/rps-v2", max_cycles=1000)))
    print(f"{'classic/rps-v2':<48}{peer:>12,.0f} rounds/s")
    for name, play, target in (
        ("parallel env", two_seats(parallel_env()), " (target 5x)"),
        ("parallel batch, 1024, last moves", both_seats(), " (target 400x)"),
        ("vector env, 1024, last moves, the quiz bots", batched(vector("quiz")), " (target 400x)"),
        ("VecEnv, 1024, last moves, the quiz bots", batched(make_vec_env(MATCHES, "quiz")), ""),
        ("vector env, 128, last moves, generated bots", batched(vector("generated", "moves", 128)), ""),
        ("vector env, 128, predictors, the quiz bots", batched(vector("quiz", "predictors", 128)), ""),
        ("vector env, 128, predictors, generated bots", batched(vector("generated", "predictors", 128)), ""),
    ):
        rate = best_rate(play)
        print(f"{name:<48}{rate:>12,.0f} rounds/s {rate / peer:>7.1f}x{target}")
