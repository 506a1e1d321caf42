"""Stock models, live and loaded: each plays on the observation that it trained on, or is refused."""

import gymnasium
import numpy as np
import pytest
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import throwdown as td
from throwdown.agents import PolicyPlayer
from throwdown.agents.policies.origin import Origin

RULES = "weighted:rounds=20"


def vec_env(rules=RULES, **options):
    return td.make_vec_env(4, ["always", "cycle"], rules, seed=1, **options)


def trained(env, kind=PPO):
    settings = {"n_steps": 8, "batch_size": 8, "n_epochs": 1} if kind is PPO else {"buffer_size": 100}
    return kind("MlpPolicy", env, seed=1, **settings).learn(32)


def loaded(model, tmp_path, **options):
    model.save(tmp_path / "model")
    return type(model).load(tmp_path / "model", **options)


@pytest.mark.parametrize("kind", [PPO, DQN])
def test_a_model_that_has_lost_its_vec_normalize_is_refused(kind, tmp_path):
    model = trained(wrapper := VecNormalize(vec_env()), kind)
    for options in {}, {"env": vec_env()}:
        with pytest.raises(td.InputError, match="VecNormalize"):
            PolicyPlayer(loaded(model, tmp_path, **options))
        PolicyPlayer(loaded(model, tmp_path, **options), vec_normalize=wrapper)
        PolicyPlayer(loaded(trained(vec_env(), kind), tmp_path, **options))


def test_a_new_vec_normalize_is_not_taken_for_the_models_own(tmp_path):
    model = loaded(trained(VecNormalize(vec_env())), tmp_path, env=VecNormalize(vec_env()))
    with pytest.raises(td.InputError, match=r"VecNormalize\.load"):
        PolicyPlayer(model)


def test_a_wrapper_that_keeps_the_observation_space_is_refused(tmp_path):
    env = gymnasium.make("throwdown.envs:throwdown/Match-v0", opponents="rock")
    env = gymnasium.wrappers.TransformObservation(env, lambda seen: np.append(seen[:-1], 0), env.observation_space)
    for model in (live := trained(env)), loaded(live, tmp_path, env=env):
        with pytest.raises(td.InputError, match="wrapper"):
            td.evaluate(model, "rock")


WRAPPED = {
    # Three frames of this game are as long as seven rounds of `moves`.
    "stacked": lambda: VecFrameStack(td.make_vec_env(4, "grudger", "dilemma"), 3),
    "normalised": lambda: gymnasium.wrappers.NormalizeObservation(
        gymnasium.make("throwdown.envs:throwdown/Match-v0", opponents="grudger", rules="dilemma")
    ),
}


@pytest.mark.parametrize("wrapped", WRAPPED.values(), ids=WRAPPED)
def test_other_wrappers_that_change_observations_are_refused(wrapped, tmp_path):
    model = trained(wrapped())
    for each in model, loaded(model, tmp_path), loaded(model, tmp_path, env=wrapped()):
        with pytest.raises(td.InputError, match="wrapper"):
            td.evaluate(each, "grudger", "dilemma")
        with pytest.raises(td.InputError, match="wrapper"):
            td.save_agent(each, tmp_path / "agent.safetensors", "dilemma")


def test_a_model_knows_its_rules_its_observation_and_its_opponents(tmp_path):
    model = trained(vec_env(observation="moves:n=3"))
    for each in (
        model,
        loaded(model, tmp_path),
        loaded(model, tmp_path, env=td.make_vec_env(4, "copycat", RULES, "moves:n=3")),
    ):
        [scores] = td.evaluate(each, ["always", "copycat"], matches=1, exploitability=False)
        assert scores.rules == td.parse_rules(RULES) and Origin.of(each).observation.last_moves == 3
        assert [score.trained_against for score in scores.opponents.values()] == [True, False]
    [unknown] = td.evaluate(PolicyPlayer(lambda features: 0), "always", RULES, matches=1)
    assert unknown.opponents["always"].trained_against is None


def test_training_changes_a_models_fingerprint_and_playing_does_not():
    before = PolicyPlayer(model := trained(vec_env())).fingerprint()
    td.evaluate(model, "always", matches=1)
    assert before and PolicyPlayer(model).fingerprint() == before
    assert PolicyPlayer(model.learn(32)).fingerprint() not in (None, before)


def test_self_play_has_its_share_of_the_first_matches():
    model = PPO("MlpPolicy", env := td.make_vec_env(8, "rock", stagger=True), n_steps=2, batch_size=16, seed=1)
    model.learn(16, callback=td.SelfPlay(share=1.0))
    assert set(env.batch.matches.names) == {"snapshot 0"}


def vector(**options):
    return gymnasium.make_vec("throwdown.envs:throwdown/Match-v0", 3, **{"opponents": "random"} | options)


def endings(env, rounds):
    env.reset(seed=1)
    return [tuple(map(all, env.step(np.zeros(3, int))[2:4])) for _ in range(rounds)]


@pytest.mark.parametrize(("observation", "ending"), [("moves", (True, False)), ("replies", (False, True))])
def test_a_hidden_round_limit_is_a_truncation(observation, ending):
    options = {"rules": "dilemma:rounds=1", "observation": observation}
    assert endings(vector(**options), 1) == [ending]
    (single := gymnasium.make("throwdown/Match-v0", opponents="random", **options)).reset()
    assert single.step(0)[2:4] == ending
    (both := td.parallel_env(**options)).reset()
    assert tuple(each["player_1"] for each in both.step({"player_0": 0, "player_1": 0})[2:4]) == ending
    (batch := td.make_vec_env(1, "random", **options)).reset()
    info = batch.step(np.zeros(1, int))[3][0]
    assert info["TimeLimit.truncated"] == ending[1] and info["episode"]["l"] == 1


def test_max_episode_steps_truncates_every_match():
    assert [truncated for _, truncated in endings(vector(max_episode_steps=2), 5)] == [False, True, False, False, True]


def test_a_list_has_a_seed_for_each_match():
    def moves(seed):
        (env := vector(rules="classic:rounds=9")).reset(seed=seed)
        return np.transpose([env.step(np.zeros(3, int))[4]["opponent_move"] for _ in range(30)]).tolist()

    assert moves([None] * 3) != moves([None] * 3)
    assert moves([1, 2, 3])[0] == moves([5, None, 1])[2] != moves([1, 2, 3])[1]
    with pytest.raises(td.InputError, match="each of the 3"):
        moves([1, 2])


def test_where_both_can_gain_an_opponents_crash_pays_nothing():
    class Fragile(td.Player):
        def choose(self):
            return 0 // (self.match.round == 0)

    (env := gymnasium.make("throwdown.envs:throwdown/Match-v0", opponents=Fragile, rules="dilemma")).reset()
    assert [env.step(1)[1:4] for _ in range(2)] == [(5, False, False), (0, False, True)]
