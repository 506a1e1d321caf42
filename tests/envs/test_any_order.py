"""Kernels check no bounds, so a call out of turn must be refused before it reaches one. A miss here is a crash."""

import contextlib
import copy
import gc
import pickle

import gymnasium
import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from throwdown import InputError, Move, Player
from throwdown.agents import AgentPlayer, PolicyPlayer
from throwdown.envs import make_vec_env, parallel_env
from throwdown.roster import resolve_one
from throwdown.tournament import play_match
from throwdown.training.config.schema import NetworkConfig, PpoConfig
from throwdown.training.ppo import SequencePPO

ROUNDS = 3
RULES = [f"{rules}rounds={ROUNDS}" for rules in ("classic:", "dynamite-strict:sticks=1,", "dynamite:noise=0.5,")]
COPIERS = [copy.copy, copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))]
ODD_ACTIONS = [
    *(np.array([1, 2], kind) for kind in ("u1", ">i8", "f4", "O", "?")),
    *([0], [0, 0, 0], [[0], [0]], [0, [0]], [-1, 0], [5, 0], [2**63, 0], [2**70, 0], "01", None),
    np.arange(4)[2::-2],
    np.ma.array([0, 99], mask=[0, 1]),
]
indices = st.integers(0, 5)


class Paper(Player):
    def choose(self):
        return Move.PAPER


def refusable():
    return contextlib.suppress(InputError)


class CallsInAnyOrder(RuleBasedStateMachine):
    """Two VecEnvs, a Gymnasium env, a PettingZoo env and a learner, each of which may be swapped for its copy."""

    @initialize(rules=st.sampled_from(RULES), observation=st.sampled_from(["moves", "predictors"]))
    def make(self, rules, observation):
        opponents, shared = ["markov", "champion", Paper], {"observation": observation, "render_mode": "ansi"}
        self.batches = [make_vec_env(2, opponents, rules, seed=n, workers=n, stagger=n > 1, **shared) for n in (1, 2)]
        self.single = gymnasium.make("throwdown/Match-v0", opponents=opponents, rules=rules, **shared).unwrapped
        self.parallel = parallel_env(rules, **shared)
        self.model = SequencePPO(self.batches[0], NetworkConfig(encoder=2, hidden=2), PpoConfig(sequence=2), seed=1)

    def batch(self, index):
        return [*self.batches, self.model.env][index % 3]

    def envs(self):
        return [*self.batches, self.model.env, self.single, self.parallel]

    @rule(index=indices)
    def reset(self, index):
        for env in self.envs()[index % 3 :]:
            env.reset()

    @rule(index=indices)
    def close(self, index):
        self.envs()[index % 5].close()
        gc.collect(0)

    @rule(index=indices, move=st.integers(0, 4))
    def step(self, index, move):
        with refusable():
            assert self.batch(index).observation_space.contains(self.batch(index).step(np.array([move, 0]))[0][0])
        with refusable():
            assert self.single.observation_space.contains(self.single.step(move)[0])
        with refusable():
            self.parallel.step({"player_0": move, "player_1": 0})

    @rule(index=indices, actions=st.sampled_from(ODD_ACTIONS))
    def step_with_odd_actions(self, index, actions):
        with refusable():
            self.batch(index).step(actions)

    @rule(index=indices)
    def wait_for_a_step_that_was_not_asked_for(self, index):
        with refusable():
            self.batch(index).step_wait()

    @rule(copier=st.sampled_from(COPIERS), index=st.integers(0, 1))
    def copy_the_envs_and_drop_the_originals(self, copier, index):
        self.batches[index], self.single, self.parallel = map(copier, (self.batches[index], self.single, self.parallel))
        gc.collect(0)

    @rule(afresh=st.booleans(), closing=st.booleans())
    def learn(self, afresh, closing):
        def callback(*_):
            if closing:
                self.model.env.close()
            return True

        self.model.learn(8, callback, reset_num_timesteps=afresh)

    @rule(index=st.integers(0, 1))
    def set_env(self, index):
        self.model.set_env(self.batches[index])

    @precondition(lambda self: self.model.num_timesteps)
    @rule()
    def copy_the_learner(self):
        self.model = copy.deepcopy(self.model)
        self.model.env.reset()

    @invariant()
    def no_match_outlasts_its_rounds(self):
        for env in self.envs():
            assert all(int(line.split()[1].rstrip(":")) <= ROUNDS for line in env.render().splitlines())
        assert self.parallel.state_space.contains(self.parallel.state())

    def teardown(self):
        for env in self.envs() if hasattr(self, "model") else []:
            env.close()


TestCallsInAnyOrder = CallsInAnyOrder.TestCase
TestCallsInAnyOrder.settings = settings(max_examples=20, stateful_step_count=20)


def test_rules_cannot_be_swapped_under_an_observer_that_was_sized_for_others():
    with pytest.raises(AttributeError):
        parallel_env().rules = parallel_env("dynamite").rules


def test_a_shallow_copy_of_a_pettingzoo_env_has_its_own_match():
    original = parallel_env(render_mode="ansi")
    original.reset()
    copy.copy(original).step({"player_0": 0, "player_1": 1})
    assert original.render().startswith("round 0")


def test_a_step_that_ctrl_c_cut_short_needs_a_reset():
    class Interrupted(Paper):
        def result(self, *_):
            raise KeyboardInterrupt

    batched = make_vec_env(1, Interrupted, "classic:rounds=1")
    batched.reset()
    with pytest.raises(KeyboardInterrupt):
        batched.step([0])
    with pytest.raises(InputError, match="cut short; call reset"):
        batched.step([0])


def wrapping(make_inner, told=None, copier=lambda inner: inner):
    """A player that leaves its moves to another, as people wrap an agent."""

    class Wrapper(Player):
        def start(self):
            self.inner = make_inner()
            self.inner.match = self.match
            self.inner.start()

        def choose(self):
            self.inner = copier(self.inner)
            return self.inner.choose()

        def result(self, you, them, outcome):
            self.inner.result(you, them if told is None else told, outcome)

    return Wrapper


def champion():
    return AgentPlayer(resolve_one("champion", "classic"))


@pytest.mark.parametrize("told", [3, 10**7, -(10**7)])
@pytest.mark.parametrize("inner", [champion, lambda: PolicyPlayer(lambda _: 0)])
def test_a_player_that_is_told_of_a_move_outside_the_game_refuses_it(inner, told):
    assert "this game does not have" in play_match(wrapping(inner, told), "rock").faults[0]


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_of_an_agent_in_play_goes_on_as_the_original_would(copier):
    players = wrapping(champion), wrapping(champion, copier=copier)
    original, copied = (play_match(player, "markov", "classic:rounds=8", seed=1) for player in players)
    assert (copied.moves, copied.faults) == (original.moves, (None, None))


def test_an_env_with_an_agent_as_its_opponent_can_be_pickled():
    batched = make_vec_env(1, "champion")
    opening = batched.reset()
    assert (pickle.loads(pickle.dumps(batched)).reset() == opening).all()
