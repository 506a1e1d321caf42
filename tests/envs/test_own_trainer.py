"""Self-play and agent files for trainers other than ours."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from throwdown import InputError, Player
from throwdown.agents import PolicyPlayer
from throwdown.envs import make_vec_env
from throwdown.tournament import play_match
from throwdown.training import SelfPlay, save_agent

pytestmark = pytest.mark.usefixtures("quick_exports")

MINE, THEIRS = [1, 0, 3, 2, 1, 1], [0, 0, 2, 1, 1, 0]
STICK = "dynamite:sticks=1,rounds=20"
WITHOUT_TORCH = """
import json, sys
sys.modules["torch"] = None
from throwdown.agents import load_agent
agents, mine, theirs = json.loads(sys.argv[1])
mixes = lambda agent: [agent.policy(mine[:n], theirs[:n], max_loss=None).mix.tolist() for n in range(len(mine))]
print(json.dumps([mixes(load_agent(path)) for path in agents]))
"""


class Scripted(Player):
    def choose(self):
        return THEIRS[self.match.round % len(THEIRS)]


def opinionated(kind, env, **settings):
    """A model whose moves depend much on what it sees. Under VecNormalize, the statistics have moved too."""
    policy = "MultiInput" if hasattr(env.observation_space, "spaces") else "Mlp"
    shape = {"net_arch": [8], "activation_fn": torch.nn.Tanh} | (
        {"lstm_hidden_size": 4, "n_lstm_layers": 2} if kind is RecurrentPPO else {}
    )
    model = kind(f"{policy}{'Lstm' * (kind is RecurrentPPO)}Policy", env, policy_kwargs=shape, seed=1, **settings)
    with torch.no_grad():
        for parameter in model.policy.parameters():
            parameter.normal_(0, 0.6)
    env.reset()
    for actions in np.random.default_rng(0).integers(3, size=(30, env.num_envs)):
        env.step(actions)
    env.training = False
    return model


@torch.no_grad()
def own_mixes(model):
    """What SB3 itself gives along the scripted match, among the legal moves."""
    env, policy, mixes = model.get_env(), model.policy, []
    observation, state = env.reset(), (torch.zeros(2, 1, 4),) * 2
    for move in MINE:
        seen, legal = policy.obs_to_tensor(observation)[0], env.env_method("action_masks")[0]
        if isinstance(model, DQN):
            values = np.where(legal, policy.q_net(seen)[0], -np.inf)
            chances = values == values.max()
        elif isinstance(model, RecurrentPPO):
            distribution, state = policy.get_distribution(seen, state, torch.zeros(1))
            chances = distribution.distribution.probs[0].numpy()
        else:
            chances = policy.get_distribution(seen).distribution.probs[0].numpy()
        mixes.append(chances * legal / (chances * legal).sum())
        observation = env.step(np.array([move]))[0]
    return mixes


def test_a_saved_model_of_each_kind_plays_its_own_mix_without_torch(tmp_path):
    def env(**settings):
        return make_vec_env(1, Scripted, STICK, **settings)

    models = [
        opinionated(PPO, VecNormalize(env(), clip_obs=2)),
        opinionated(A2C, env(observation="moves:n=3")),
        opinionated(DQN, env(), buffer_size=1),
        opinionated(MaskablePPO, VecNormalize(env(dict_observation=True))),
        opinionated(RecurrentPPO, env()),
    ]
    paths = [str(tmp_path / f"{type(model).__name__}.safetensors") for model in models]
    agents = list(map(save_agent, models, paths))
    played = subprocess.check_output([sys.executable, "-c", WITHOUT_TORCH, json.dumps([paths, MINE, THEIRS])])
    expected = np.array([own_mixes(model) for model in models])
    np.testing.assert_allclose(json.loads(played), expected, atol=1e-4)
    assert (expected.std(1).max(1) > 0.02).all()
    assert agents[0].rules.spec == "dynamite:rounds=20,sticks=1"


def test_a_policy_player_sees_what_vec_normalize_showed_its_model(tmp_path):
    env = VecNormalize(make_vec_env(2, "markov", "classic:rounds=30"))
    model = opinionated(PPO, env, n_steps=2, batch_size=4, n_epochs=1).learn(4)
    with torch.no_grad():
        model.policy.action_net.weight *= 1e6
    model.save(tmp_path / "ppo.zip")
    loaded = PPO.load(tmp_path / "ppo.zip")
    players = [
        PolicyPlayer(lambda features: model.predict(env.normalize_obs(features))[0]),
        PolicyPlayer(model),
        PolicyPlayer(loaded, vec_normalize=env),
        PolicyPlayer(model.policy),
    ]
    by_hand, *ours, unnormalised = (play_match(each, "markov", env.rules, seed=1).moves for each in players)
    assert ours == [by_hand] * 2 != [unnormalised] * 2
    for use in PolicyPlayer, lambda each: save_agent(each, tmp_path / "a.safetensors"):
        with pytest.raises(InputError, match="trained under VecNormalize"):
            use(loaded)


class Contrary(ActorCriticPolicy):
    def _get_action_dist_from_latent(self, latent):
        return self.action_dist.proba_distribution(-self.action_net(latent) * 100)


@pytest.mark.parametrize(
    ("make", "name", "message"),
    [
        (lambda env: PPO("MlpPolicy", env), "a.zip", "ends in .safetensors"),
        (lambda env: np.argmax, "a.safetensors", "takes a Stable-Baselines3 model"),
        (lambda env: PPO("MlpPolicy", VecFrameStack(env, 2)), "a.safetensors", "a wrapper that changes observations"),
        (lambda env: PPO(Contrary, env, seed=1), "a.safetensors", "Contrary does not choose by its usual layers"),
    ],
)
def test_what_cannot_be_saved_is_refused(tmp_path, make, name, message):
    with pytest.raises(InputError, match=message):
        save_agent(make(make_vec_env(1, "rock")), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_self_play_meets_frozen_snapshots_in_its_share_of_matches():
    env, met = make_vec_env(50, "rock", "classic:rounds=1", seed=1), []
    model = PPO("MlpPolicy", env, n_steps=1, batch_size=50, n_epochs=1, learning_rate=0, seed=1)

    def favour(move):
        with torch.no_grad():
            model.policy.action_net.bias.copy_(99 * torch.eye(3)[move])

    class Watching(SelfPlay):
        def _on_step(self):
            met.extend((info["opponent"], info["opponent_move"]) for info in self.locals["infos"])
            favour(2)
            if self.n_calls == 5:
                env.set_opponents("paper")
            return super()._on_step()

    favour(1)
    self_play = Watching(share=0.4, every=500, kept=2, prioritise=False)
    model.learn(500, self_play).learn(400, self_play, reset_num_timesteps=False)
    assert set(met) == {("rock", 0), ("paper", 1), ("snapshot 0", 1), ("snapshot 1", 2)}
    assert np.mean([name.startswith("snapshot") for name, _ in met[50:]]) == pytest.approx(0.4, abs=0.05)
    env.reset()
    assert {info["opponent"] for info in env.reset_infos} == {"paper"}


@pytest.mark.parametrize(
    ("kind", "settings"),
    [(RecurrentPPO, {"n_steps": 8, "n_epochs": 1}), (DQN, {"buffer_size": 99}), (MaskablePPO, {"n_steps": 8})],
)
def test_self_play_gives_the_same_model_for_the_same_seed(kind, settings):
    def trained():
        env = VecNormalize(make_vec_env(4, "rock", "dynamite-strict:rounds=3"))
        model = opinionated(kind, env, batch_size=32, **settings, **{"learning_starts": 9} if kind is DQN else {})
        env.training = True
        model.learn(64, self_play := SelfPlay(share=1, every=20))
        assert any(self_play.league.snapshot_scores.values())
        return model.policy.parameters_to_vector()

    assert (trained() == trained()).all()


@pytest.mark.parametrize("settings", [{"share": 1.5}, {"share": "half"}, {"every": 0}, {"every": 2.5}, {"kept": 99}])
def test_self_play_refuses_bad_settings(settings):
    with pytest.raises(InputError, match=f"{next(iter(settings))} must be"):
        SelfPlay(**settings)


def test_self_play_takes_our_env_by_its_id_and_no_other():
    self_play = SelfPlay()
    A2C("MlpPolicy", "throwdown/Match-v0").learn(1, self_play)
    assert self_play.league.snapshots_taken == 1
    with pytest.raises(InputError, match="needs make_vec_env"):
        A2C("MlpPolicy", "CartPole-v1").learn(1, SelfPlay())


def test_the_single_file_example_learns_and_saves_an_agent_that_beats_its_untrained_self(tmp_path):
    main = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "self_play.py"))["main"]
    small = "--total-timesteps 12000 --num-envs 64 --num-steps 4 --hidden 16 --learning-rate 0.03 --snapshot-every 20"
    easy = "--opponents kris --held-out kris --rules classic:rounds=20"
    results = main([*small.split(), *easy.split(), "--out", str(tmp_path / "a.safetensors")])
    scores = {each.player: each.population_return.value for each in results}
    assert scores["trained"] > scores["untrained"] + 8
