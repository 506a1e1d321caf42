import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, render_test, seed_test, state_test
from stable_baselines3.common.env_checker import check_env as sb3_check_env

from throwdown.envs import env, parallel_env
from throwdown.game.rules import RULE_SETS

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LARGEST_GAME = {
    "moves": [f"move {number}" for number in range(16)],
    "beats": {f"move {number}": {f"move {(number + 1) % 16}": 1000} for number in range(16)},
    "rounds": 50,
}
SETTINGS = {
    **{
        f"{rules} {observation}": {"rules": rules, "observation": observation}
        for rules in RULE_SETS
        for observation in ("moves", "predictors")
    },
    "lizard-spock": {"rules": "lizard-spock:rounds=50"},
    "2 moves": {"rules": {"moves": ["high", "low"], "beats": {"high": "low"}, "rounds": 50}},
    "16 moves": {"rules": LARGEST_GAME, "observation": "moves:n=32"},
    "noise": {"rules": "weighted:noise=0.5,rounds=50"},
    "noisy dynamite": {"rules": "dynamite:noise=0.5,sticks=3,target=30", "observation": "predictors"},
    "dict": {"rules": "dynamite:sticks=3,target=30", "dict_observation": True},
}
each_setting = pytest.mark.parametrize("settings", SETTINGS.values(), ids=list(SETTINGS))


@each_setting
# PettingZoo lets only its own games, by name, have dict observations without these.
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably", "ignore:Observation is not a NumPy")
def test_pettingzoo(settings):
    api_test(pettingzoo.make("aec", "throwdown/match-v0", **settings), 120)
    parallel_api_test(pettingzoo.make("parallel", "throwdown/match-v0", **settings), 2500)
    seed_test(lambda: env(**settings), 120)
    parallel_seed_test(lambda: parallel_env(**settings), 120)
    state_test(env(**settings), parallel_env(**settings))
    render_test(lambda render_mode: env(**settings, render_mode=render_mode))


@each_setting
def test_gymnasium_and_sb3(settings):
    opponents = ["random", "lookahead" if settings["rules"] in list(RULE_SETS) else "copycat"]
    made = gymnasium.make("throwdown/Match-v0", opponents=opponents, **settings)
    check_env(made.unwrapped)
    sb3_check_env(made)
