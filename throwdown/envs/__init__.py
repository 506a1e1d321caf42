"""Reinforcement-learning environments. Importing this registers them with PettingZoo and Gymnasium."""

import numbers
import reprlib
from typing import TYPE_CHECKING

import gymnasium
import pettingzoo

from throwdown.agents.shapes import parse_observation
from throwdown.envs.batch import MatchBatch
from throwdown.envs.batched_matches import BatchedMatches
from throwdown.envs.matchmaker import WeightedDraw
from throwdown.envs.multi_agent import env, parallel_env
from throwdown.game.rules import RulesLike, parse_rules
from throwdown.roster import Players
from throwdown.support.errors import InputError

if TYPE_CHECKING:
    from throwdown.envs.vec_env import MatchVecEnv

__all__ = ["env", "make_vec_env", "parallel_env"]

pettingzoo.register("parallel", "throwdown/match-v0", "throwdown.envs:parallel_env")
pettingzoo.register("aec", "throwdown/match-v0", "throwdown.envs:env")
gymnasium.register("throwdown/Match-v0", "throwdown.envs.single_agent:MatchEnv")
# A trainer that is given only an id cannot pass `rules`.
gymnasium.register("throwdown/Dynamite-v0", "throwdown.envs.single_agent:MatchEnv", kwargs={"rules": "dynamite"})


def make_vec_env(
    n: int,
    opponents: Players = "zoo",
    rules: RulesLike = "classic",
    observation: str = "moves",
    match_bonus: float = 0.0,
    seed: int | None = None,
    stagger: bool = False,
    workers: int = 1,
    dict_observation: bool = False,
    render_mode: str | None = None,
) -> "MatchVecEnv":
    """`n` matches at once, for Stable-Baselines3. With `stagger`, the first ones are cut short at even intervals."""
    from throwdown.envs.vec_env import MatchVecEnv  # Only this environment needs torch.

    for name, value in ("the number of matches", n), ("workers", workers):
        if not isinstance(value, numbers.Integral):
            raise InputError(f"{name} must be a whole number, not {reprlib.repr(value)}")
    rules = parse_rules(rules)
    matches = BatchedMatches(n, rules, WeightedDraw(opponents, rules), match_bonus, stagger)
    batch = MatchBatch(matches, parse_observation(observation, rules), workers)
    vec_env = MatchVecEnv(batch, dict_observation, render_mode)
    if seed is not None:
        vec_env.seed(seed)
    return vec_env
