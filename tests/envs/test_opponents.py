import pickle

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import RecurrentPPO
from stable_baselines3.common.vec_env import VecNormalize

from tests.agents import graphs
from throwdown import InputError, Player
from throwdown.agents import AgentPlayer, PolicyPlayer
from throwdown.agents.entrant import agent_entrant
from throwdown.envs import make_vec_env, parallel_env
from throwdown.training.ppo import SequencePPO

TWO_ROUNDS = "classic:rounds=2"


def their_moves(opponents, rules="classic:rounds=7", steps=20, count=6):
    env = gymnasium.make_vec("throwdown/Match-v0", count, opponents=opponents, rules=rules, stagger=True)
    env.reset(seed=1)
    actions = np.random.default_rng(1).integers(3, size=(steps, count))
    return np.array([env.step(row)[4]["opponent_move"] for row in actions])


@pytest.mark.parametrize(
    "change",
    [
        lambda env: env.set_opponents("paper"),
        lambda env: env.set_attr("opponents", ["paper"]),
        lambda env: env.env_method("set_opponents", {"paper": 1}),
    ],
)
def test_the_vec_env_takes_new_opponents_from_each_matchs_next_start(change):
    env = VecNormalize(make_vec_env(2, "rock", TWO_ROUNDS, stagger=True))
    env.reset()
    change(env)
    moves = [[info["opponent_move"] for info in env.step(np.zeros(2, int))[3]] for _ in range(3)]
    assert moves == [[0, 0], [1, 0], [1, 1]]


def test_so_do_the_gymnasium_envs_and_a_wrong_name_changes_nothing():
    single = gymnasium.make("throwdown/Match-v0", opponents="rock", rules=TWO_ROUNDS)
    for env, action in (single, 0), (gymnasium.make_vec(single.spec), [0]):
        env.reset()
        env.unwrapped.set_opponents("paper")
        with pytest.raises(InputError, match="unknown player"):
            env.unwrapped.set_opponents("papyrus")
        assert (env.step(action)[4]["opponent"], env.reset()[1]["opponent"]) == ("rock", "paper")
        assert env.unwrapped.opponents == "paper"


@pytest.mark.parametrize(
    ("name", "indices", "message"),
    [("opponents", [0], "same opponents"), ("match_bonus", None, "fixed"), ("observation", [1], "fixed")],
)
def test_set_attr_refuses_what_it_cannot_change(name, indices, message):
    with pytest.raises(InputError, match=message):
        make_vec_env(2, "rock").set_attr(name, "paper", indices)


def test_a_policy_gives_all_its_moves_in_one_call_and_sees_its_own_side():
    sizes = []

    def beat_the_last(observations):
        sizes.append(len(observations))
        return (observations[:, 4:8].argmax(1) + 1) % 3

    together = their_moves(PolicyPlayer(beat_the_last, batched=True), "classic:rounds=600")
    assert sizes == [6, 5] + [6] * 18
    assert (together == their_moves(PolicyPlayer(lambda one: beat_the_last(one[None])), "classic:rounds=600")).all()


@pytest.mark.parametrize("rows", [1, "matches"])
def test_a_graph_plays_in_a_batch_as_it_does_alone(rows):
    agent = graphs.graph_agent(graphs.graph_model(rows=rows))
    together = their_moves({agent_entrant(agent, max_loss=0.5): 2, "rock": 1})
    assert (together == their_moves({lambda: AgentPlayer(agent, max_loss=0.5): 2, "rock": 1})).all()
    assert (together != their_moves({agent: 2, "rock": 1})).any()


class Counter(torch.nn.Module):
    """Counts the rounds in its state, and throws that move."""

    def initial_state(self, matches):
        return torch.zeros(matches, 1)

    def forward(self, features, state):
        return (99.0 * (torch.arange(3) == state % 3)[None], None), state + 1


def sharp_recurrent_model():
    model = RecurrentPPO("MlpLstmPolicy", make_vec_env(1, "rock"), policy_kwargs={"lstm_hidden_size": 4}, seed=1)
    with torch.no_grad():
        model.policy.action_net.weight *= 1e9
    return model


def sharp_sequence_ppo():
    model = SequencePPO(make_vec_env(1, "rock"), seed=1)
    with torch.no_grad():
        for parameter in model.policy.parameters():
            parameter.normal_(0, 0.5)
        model.policy.network.head.weight *= 1e4
    return model


@pytest.mark.parametrize("make", [Counter, sharp_recurrent_model, sharp_sequence_ppo])
def test_a_recurrent_policy_keeps_a_state_for_each_match(make):
    policy = make()
    together = their_moves({policy: 2, "rock": 1})
    assert (together == their_moves({lambda: PolicyPlayer(policy): 2, "rock": 1})).all()
    assert len(np.unique(together)) > 2


class Regularised(Counter):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.Sequential(torch.nn.BatchNorm1d(3), torch.nn.Dropout(0.9))

    def forward(self, features, state):
        (logits, _), state = super().forward(features, state)
        return (self.layers(logits[0])[None], None), state


def test_a_module_plays_without_dropout_and_is_left_as_it_was():
    module = Regularised()
    assert (their_moves(module) == their_moves(Counter())).all()
    assert all(layer.training for layer in module.modules()) and not module.layers[0].running_mean.any()


def test_batched_weights_are_sampled_within_the_masks_and_guarded():
    def weights(observations):
        return np.tile([1, 3, 0, 1000, 0], (len(observations), 1))

    moves = their_moves(PolicyPlayer(weights, batched=True), "dynamite-strict:sticks=1", count=64)[2:, 1:]
    assert np.bincount(moves.ravel()) / moves.size == pytest.approx([0.25, 0.75], abs=0.04)
    rock = PolicyPlayer(lambda rows: np.zeros(len(rows), int), batched=True, max_loss=0)
    assert set(their_moves(rock).ravel()) == {-1, 0, 1, 2}


def test_a_bad_batched_answer_names_the_opponent():
    with pytest.raises(InputError, match='the opponent "mine" cannot play: 7 is not a whole number'):
        their_moves(PolicyPlayer(lambda rows: np.full(len(rows), 7), name="mine", batched=True))


def test_an_env_with_a_policy_in_play_can_be_copied():
    env = make_vec_env(2, Counter())
    env.reset()
    twin = pickle.loads(pickle.dumps(env))
    twin.reset()
    assert [twin.step(np.zeros(2, int))[3][0]["opponent_move"] for _ in range(3)] == [0, 1, 2]


class Cooperator(Player):
    def choose(self):
        return 0


def test_where_both_can_gain_each_seat_is_paid_its_own_score():
    both, one = parallel_env("dilemma"), gymnasium.make("throwdown/Match-v0", opponents=Cooperator, rules="dilemma")
    both.reset()
    one.reset()
    pairs = (0, 0), (1, 0), (1, 1)
    rewards = [tuple(both.step({"player_0": first, "player_1": second})[1].values()) for first, second in pairs]
    assert rewards == [(3, 3), (5, 0), (1, 1)]
    assert [(step[1], step[4]["payoffs"].tolist()) for step in map(one.step, (0, 1))] == [(3, [3, 5]), (5, [3, 5])]


def test_a_chance_ending_terminates_and_no_observation_foresees_it():
    rules = "dilemma:end_chance=0.25"
    env = gymnasium.make_vec("throwdown/Match-v0", 400, opponents=Cooperator, rules=rules)
    env.reset(seed=1)
    observations, _, terminated, truncated, _ = env.step(np.zeros(400, int))
    assert (terminated.mean(), truncated.any()) == (pytest.approx(0.25, abs=0.06), False)
    assert (observations == observations[0]).all()
    both, ends = parallel_env(rules), []
    both.reset(seed=1)
    for _ in range(200):
        seen, _, over, _, _ = both.step({"player_0": 0, "player_1": 0})
        ends.append(over["player_0"])
        assert (seen["player_0"] == observations[0]).all()
        both.reset()
    assert np.mean(ends) == pytest.approx(0.25, abs=0.09)


def test_where_no_share_is_fair_a_guard_is_refused():
    with pytest.raises(InputError, match="the guard"):
        make_vec_env(1, PolicyPlayer(np.argmax, max_loss=3), "battle")
