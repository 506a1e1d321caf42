"""Reinforcement-learning environments. Importing this registers them with PettingZoo and Gymnasium."""

from typing import TYPE_CHECKING, Any

import gymnasium
import pettingzoo

from throwdown.envs.both_seats import parallel_batch
from throwdown.envs.front import open_batch
from throwdown.envs.pettingzoo_envs import env, parallel_env
from throwdown.game.draws import DrawnRules
from throwdown.roster import Players

if TYPE_CHECKING:
    from throwdown.envs.sb3_env import MatchVecEnv

__all__ = ["env", "make_vec_env", "parallel_batch", "parallel_env"]

pettingzoo.register("parallel", "throwdown/match-v0", "throwdown.envs:parallel_env")
pettingzoo.register("aec", "throwdown/match-v0", "throwdown.envs:env")
_ENTRY_POINTS: dict[str, Any] = {
    "entry_point": "throwdown.envs.gymnasium_envs:MatchEnv",
    "vector_entry_point": "throwdown.envs.gymnasium_envs:MatchVectorEnv",
}
gymnasium.register("throwdown/Match-v0", **_ENTRY_POINTS)
# A trainer that is given only an id cannot pass `rules`.
gymnasium.register("throwdown/Dynamite-v0", **_ENTRY_POINTS, kwargs={"rules": "dynamite"})


def make_vec_env(
    n: int,
    opponents: Players = "zoo",
    rules: DrawnRules = "classic",
    observation: str = "moves",
    match_bonus: float = 0.0,
    seed: int | None = None,
    stagger: bool = False,
    workers: int = 1,
    dict_observation: bool = False,
    render_mode: str | None = None,
) -> "MatchVecEnv":
    """Many matches at once, as a Stable-Baselines3 VecEnv.

    Args:
        n: The number of matches.
        opponents: Any players, agents or policies, drawn evenly or by weight.
        rules: A rule set, a bundled game or a game file; or a list or `generated:moves=5`, to draw each match's.
        observation: `moves` or `predictors`, with any parameters.
        match_bonus: Added to the last reward of a won match, and taken from that of a lost one.
        seed: The seed of the first reset.
        stagger: Cut the first matches short at even intervals, so that the batch holds every phase of a match.
        workers: The number of threads.
        dict_observation: Put the action mask in the observation.
        render_mode: `ansi`, `human` or `rgb_array`.
    """
    from throwdown.envs.sb3_env import MatchVecEnv  # Only this environment needs torch.

    batch = open_batch(n, opponents, rules, observation, match_bonus, stagger, workers)
    vec_env = MatchVecEnv(batch, dict_observation, render_mode)
    if seed is not None:
        vec_env.seed(seed)
    return vec_env
