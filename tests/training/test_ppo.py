import copy

from stable_baselines3.common.evaluation import evaluate_policy

from throwdown.envs import make_vec_env
from throwdown.training.ppo import SequencePPO


def matches():
    return make_vec_env(2, "rock", "classic:rounds=50", seed=1)


def rounds_played(env):
    return env.batch.matches.states["played"].tolist()


def test_it_moves_to_another_env():
    first, second = matches(), matches()
    model = SequencePPO(first).learn(32)
    model.set_env(second)
    model.learn(64, reset_num_timesteps=False)
    assert (rounds_played(first), rounds_played(second)) == ([16, 16], [32, 32])


def test_it_starts_new_matches_when_someone_else_has_used_its_env():
    model = SequencePPO(env := matches()).learn(32)
    evaluate_policy(model, env, n_eval_episodes=2)
    env.step(model.rollout.actions[:, 0])
    model.learn(32, reset_num_timesteps=False)
    assert rounds_played(env) == [16, 16]


def test_a_copy_learns_apart_from_the_original():
    model = SequencePPO(matches())
    twin = copy.deepcopy(model).learn(64)
    assert (rounds_played(model.env), rounds_played(twin.env)) == ([0, 0], [32, 32])
    assert twin.logger.name_to_value["train/prediction_loss"] > 0
