import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from stable_baselines3.common.env_checker import check_env as sb3_check_env

from throwdown.envs import env, parallel_env
from throwdown.game.rules import RULE_SETS

pytestmark = [
    pytest.mark.parametrize("rules", RULE_SETS),
    pytest.mark.parametrize("observation", ["moves", "predictors"]),
    pytest.mark.filterwarnings("error::UserWarning"),
]


def test_pettingzoo(rules, observation):
    api_test(pettingzoo.make("aec", "throwdown/match-v0", rules=rules, observation=observation), 120)
    parallel_api_test(pettingzoo.make("parallel", "throwdown/match-v0", rules=rules, observation=observation), 2500)
    seed_test(lambda: env(rules, observation), 120)
    parallel_seed_test(lambda: parallel_env(rules, observation), 120)


def test_gymnasium_and_sb3(rules, observation):
    made = gymnasium.make("throwdown/Match-v0", opponents=["random", "lookahead"], rules=rules, observation=observation)
    check_env(made.unwrapped)
    sb3_check_env(made)
