import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

from throwdown import InputError
from throwdown.envs.gymnasium_envs import MatchVectorEnv


def make(count=3, **settings):
    return gymnasium.make_vec("throwdown/Match-v0", count, **{"opponents": "paper"} | settings)


def only_marked(infos):
    return wrappers.DictInfoToList(make(4))._convert_info_to_list(infos)


@pytest.mark.parametrize("as_dict", [False, True])
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_it_gives_what_gymnasiums_own_vector_env_gives(mode, as_dict):
    settings = {"rules": "dynamite:sticks=1,target=3,rounds=6", "dict_observation": as_dict, "match_bonus": 2}
    ours = make(4, autoreset_mode=mode, **settings)
    theirs = make(4, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **settings)
    assert isinstance(ours, MatchVectorEnv)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)

    def both(call):
        (*arrays, infos), (*expected, expected_infos) = call(ours), call(theirs)
        assert data_equivalence(arrays, expected, exact=True)
        assert data_equivalence(only_marked(infos), only_marked(expected_infos), exact=True)
        return arrays

    both(lambda env: env.reset(seed=1))
    endings = 0
    for actions in np.random.default_rng(1).integers(5, size=(25, 4)):
        ended = both(lambda env, actions=actions: env.step(actions))[2]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            both(lambda env, ended=ended: env.reset(options={"reset_mask": ended}))
    assert endings > 10
    assert data_equivalence(ours.call("action_masks"), theirs.call("action_masks"), exact=True)
    assert ours.get_attr("rules") == theirs.get_attr("rules")


def test_gymnasiums_wrappers_run_on_it():
    env = wrappers.RecordEpisodeStatistics(make(rules="classic:rounds=4", render_mode="rgb_array"))
    for wrapper in wrappers.FlattenObservation, wrappers.NormalizeObservation, wrappers.NormalizeReward:
        env = wrapper(env)
    env = wrappers.DictInfoToList(env)
    env.reset(seed=1)
    for _ in range(9):
        *_, infos = env.step(np.arange(3))
    assert [(info["episode"]["r"], info["episode"]["l"]) for info in infos] == [(-4, 4), (0, 4), (4, 4)]
    assert [frame.shape for frame in env.render()] == [(208, 384, 3)] * 3


def test_a_staggered_match_is_truncated_and_a_seed_gives_the_same_matches_with_any_workers():
    def steps(seed, workers):
        env = make(5, opponents="random", rules="classic:rounds=5", stagger=True, workers=workers)
        env.reset(seed=seed)
        return [env.step(np.zeros(5, int))[:4] for _ in range(12)]

    first = steps(1, 1)
    assert [(step[2].argmax(), step[3].argmax()) for step in first[1:5]] == [(0, 1), (0, 2), (0, 3), (4, 0)]
    assert data_equivalence(first, steps(1, 3), exact=True)
    assert not data_equivalence(first, steps([2] * 5, 1))


def test_without_autoreset_a_finished_match_must_be_reset():
    env = make(rules="classic:rounds=1", autoreset_mode="Disabled")
    env.reset()
    env.step([0] * 3)
    with pytest.raises(InputError, match="call reset"):
        env.step([0] * 3)
    with pytest.raises(InputError, match="reset_mask"):
        env.reset(options={"reset_mask": [0, 1]})
    with pytest.raises(InputError, match='did you mean "SameStep"'):
        make(autoreset_mode="same-step")
