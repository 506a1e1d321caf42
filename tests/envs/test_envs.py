import copy
import pickle
import weakref

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from throwdown import InputError, Move, Player
from throwdown.envs import env, make_vec_env, parallel_env
from throwdown.game.rules import RULE_SETS, parse_rules
from throwdown.tournament import play_match


def scripted(moves):
    class Scripted(Player):
        def choose(self):
            return Move(moves[self.match.round])

    return Scripted


@settings(max_examples=40)
@given(st.sampled_from(list(RULE_SETS)), st.lists(st.tuples(*[st.integers(0, 4)] * 2), min_size=25, max_size=25))
def test_every_env_scores_the_same_moves_as_the_match_engine(name, rounds):
    rules = parse_rules(f"{name}:rounds=25" + ",sticks=3,target=12" * ("dynamite" in name))
    mine, theirs = (np.array(rounds) % rules.moves).T.tolist()
    result = play_match(scripted(mine), scripted(theirs), rules, seed=1)
    steps = result.rounds + any(result.faults)
    bonus = {0: 7, 1: -7, None: 0}[result.winner]

    parallel, aec = parallel_env(rules, match_bonus=7), env(rules, match_bonus=7)
    single = gymnasium.make("throwdown/Match-v0", opponents=[scripted(theirs)], rules=rules, match_bonus=7)
    batched = make_vec_env(1, scripted(theirs), rules, match_bonus=7)
    totals = np.zeros(4)
    for each in (parallel, aec, single, batched):
        each.reset()
    for step in range(steps):
        _, rewards, over, _, _ = parallel.step({"player_0": mine[step], "player_1": theirs[step]})
        aec.step(mine[step])
        aec.step(theirs[step])
        _, reward, terminated, truncated, _ = single.step(mine[step])
        _, vector, dones, _ = batched.step(np.array([mine[step]]))
        totals += rewards["player_0"], aec.rewards["player_0"], reward, vector[0]
        assert rewards["player_1"] == -rewards["player_0"]
        assert {over["player_0"], aec.terminations["player_1"], terminated, dones[0]} == {step == steps - 1}
        assert not truncated
    assert totals.tolist() == [result.score[0] - result.score[1] + bonus] * 4


@pytest.mark.parametrize("observation", ["moves", "predictors"])
def test_in_aec_the_second_player_cannot_see_the_first_move(observation):
    views = []
    for move in Move:
        aec = env("dynamite:sticks=1", observation, render_mode="ansi")
        aec.reset()
        aec.step(int(move))
        seen, reward, _, _, info = aec.last()
        views.append((seen.tolist(), reward, info["action_mask"].tolist(), aec.render()))
    assert all(view == views[0] for view in views)


def test_the_moves_observation_and_the_picture():
    match = parallel_env(observation="moves:n=2", render_mode="ansi")
    match.reset()
    observations, *_ = match.step({"player_0": Move.PAPER, "player_1": Move.ROCK})
    assert observations["player_0"][:16].reshape(4, 4).argmax(1).tolist() == [1, 0, 3, 3]
    assert observations["player_1"][:16].reshape(4, 4).argmax(1).tolist() == [0, 1, 3, 3]
    assert match.render() == "round 1: paper v rock, score 1 to 0"


def test_the_mask_closes_on_the_last_stick():
    batched = make_vec_env(2, "rock", "dynamite:sticks=1")
    batched.reset()
    *_, infos = batched.step(np.array([3, 0]))
    assert [info["action_mask"].tolist() for info in infos] == [[1, 1, 1, 0, 1], [1, 1, 1, 1, 1]]
    assert np.array(batched.env_method("action_masks"))[:, 3].tolist() == [False, True]


@pytest.mark.parametrize("action", [3, -1, 2**40, 1.0, None, "R"])
def test_an_action_out_of_range_is_refused_and_changes_nothing(action):
    parallel, aec, batched = parallel_env(), env(), make_vec_env(2, "rock")
    single = gymnasium.make("throwdown/Match-v0", opponents="rock").unwrapped
    steps = [
        lambda move: parallel.step({"player_0": 0, "player_1": move})[1]["player_1"],
        lambda move: (aec.step(move), aec.step(0), aec.rewards["player_0"])[2],
        lambda move: single.step(move)[1],
        lambda move: batched.step(np.array([0, move]))[1][1],
    ]
    for each, step in zip((parallel, aec, single, batched), steps, strict=True):
        each.reset()
        with pytest.raises(InputError, match="whole number"):
            step(action)
        assert step(1) == 1
    assert batched.batch.matches.states["played"].tolist() == [1, 1]


def test_a_finished_match_is_reported_and_replaced_on_the_same_step():
    batched = make_vec_env(1, "rock", "classic:rounds=2")
    opening = batched.reset()
    batched.step(np.array([1]))
    observations, _, dones, (info,) = batched.step(np.array([1]))
    assert (dones[0], info["episode"], info["opponent"], info["TimeLimit.truncated"]) == (
        True,
        {"r": 2, "l": 2},
        "rock",
        False,
    )
    assert (observations == opening).all()
    assert (info["terminal_observation"] != opening[0]).any()


def test_a_seed_gives_the_same_matches_with_any_workers():
    def observations(seed, workers):
        batched = make_vec_env(
            9, "generated", "classic:rounds=20", "predictors", seed=seed, stagger=True, workers=workers
        )
        batched.reset()
        return np.array([batched.step(np.arange(9) * step % 3)[0] for step in range(50)])

    assert (observations(1, 1) == observations(1, 3)).all()
    assert (observations(1, 1) != observations(2, 1)).any()


COPIERS = [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))]


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_of_a_pettingzoo_env_goes_on_as_the_original_would(copier):
    def views(match):
        seen = [match.step({"player_0": move, "player_1": 1}) for move in (3, 0, 2)] + [match.reset()]
        return [(step[0]["player_0"].tolist(), step[-1]["player_0"]["action_mask"].tolist()) for step in seen]

    original = parallel_env("dynamite:sticks=1", "predictors")
    original.reset()
    original.step({"player_0": 2, "player_1": 0})
    assert views(copier(original)) == views(original)


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_of_an_env_with_opponents_needs_a_reset_and_leaves_the_original_alone(copier):
    original = gymnasium.make("throwdown/Match-v0", opponents="rock")
    original.reset()
    twin = copier(original)
    with pytest.raises(InputError, match=r"copying; call reset"):
        twin.step(1)
    twin.reset()
    assert (twin.step(1)[1], original.step(2)[1]) == (1, -1)


@pytest.mark.parametrize("setting", [{"workers": 0}, {"match_bonus": float("nan")}])
def test_settings_out_of_range_are_refused(setting):
    with pytest.raises(InputError, match="must be from"):
        make_vec_env(1, "rock", **setting)


@pytest.mark.parametrize("setting", [{"n": 2.5}, {"n": "4"}, {"n": None}, {"workers": 1.5}])
def test_counts_that_are_not_whole_are_refused(setting):
    with pytest.raises(InputError, match="must be a whole number"):
        make_vec_env(**{"n": np.int64(2)} | setting)


def test_an_opponent_that_never_plays_is_refused_and_one_that_crashes_later_is_reported_once(caplog):
    never, later = make_vec_env(1, scripted([])), make_vec_env(1, scripted([0]))
    never.reset()
    with pytest.raises(InputError, match=r"forfeits its first round.*IndexError"):
        never.step(np.array([0]))
    later.reset()
    assert [later.step(np.array([0]))[2][0] for _ in range(4)] == [False, True, False, True]
    assert caplog.text.count("IndexError") == 1


def last_infos(rules, mine, theirs):
    """The reward and the info of the last of these rounds, from each environment."""
    parallel, batched = parallel_env(rules), make_vec_env(1, scripted(theirs), rules)
    single = gymnasium.make("throwdown/Match-v0", opponents=scripted(theirs), rules=rules)
    for each in (parallel, single, batched):
        each.reset()
    for move, their_move in zip(mine, theirs, strict=True):
        both = parallel.step({"player_0": their_move, "player_1": move})
        one, many = single.step(move), batched.step(np.array([move]))
    return [(both[1]["player_1"], both[4]["player_1"]), (one[1], one[4]), (many[1][0], many[3][0])]


@pytest.mark.parametrize(
    ("rules", "mine", "theirs", "payoffs"),
    [
        ("classic:rounds=1", [0], [1], [-1, 0, 1]),
        ({"moves": ["a", "b", "c"], "beats": {"a": {"b": 2.5}, "b": {"c": 4}}}, [2], [1], [2.5, 0, -4]),
        ("dynamite:sticks=1", [0, 0, 3], [0, 0, 2], [3, -3, 0, 3, -3]),
        ("dynamite:sticks=1", [3, 3], [0, 3], [-1, -1, -1, 1, 1]),
    ],
    ids=["the last round", "stakes", "a pot and the last stick", "no stick"],
)
def test_infos_give_the_opponents_move_and_what_each_move_would_have_paid(rules, mine, theirs, payoffs):
    for reward, info in last_infos(rules, mine, theirs):
        assert (info["opponent_move"], info["payoffs"].tolist(), reward) == (theirs[-1], payoffs, payoffs[mine[-1]])


@pytest.mark.parametrize(
    "kept",
    [
        lambda infos: [],
        lambda infos: [infos[7]["payoffs"], infos[8]["action_mask"]],
        lambda infos: [infos[7]["payoffs"][1:]],
        lambda infos: [memoryview(infos[7]["payoffs"])],
    ],
    ids=["nothing", "arrays", "a slice", "a buffer"],
)
def test_a_vec_envs_infos_are_the_callers_to_keep_and_to_change(kept):
    settings = {"opponents": "random", "rules": "dynamite:sticks=1"}
    batched, vector = make_vec_env(10, **settings), gymnasium.make_vec("throwdown/Match-v0", 10, **settings)
    history = []
    for step, row in enumerate(np.random.default_rng(0).integers(5, size=(12, 10))):
        if step % 6 == 0:
            batched = copy.deepcopy(batched)
            batched.batch.reset(step)
            vector.batch.reset(step)
        infos, arrays = batched.step(row)[3], vector.step(row)[4]
        for index, info in enumerate(infos):
            assert list(info) == ["action_mask", "opponent", "opponent_move", "payoffs"]
            assert all(np.array_equal(value, arrays[key][index]) for key, value in info.items())
            info["payoffs"] += 10 * step
            info["action_mask"][0], info["mine"] = step, info.pop("opponent")
        history += [(each, each.tolist()) for each in kept(infos)]
    assert all(each.tolist() == then for each, then in history)


def test_a_loop_that_drops_its_infos_gets_the_same_two_sets_of_arrays_in_turn():
    env, seen = make_vec_env(2, "rock"), []
    env.reset()
    for _ in range(6):
        infos = env.step(np.zeros(2, int))[3]
        seen.append(weakref.ref(infos[0]["payoffs"]))
    assert [each() is seen[-1]() for each in seen] == [False, True] * 3


def test_a_forfeited_round_has_no_move_and_no_payoffs():
    for _, info in last_infos("dynamite-strict:sticks=1", [0, 0], [3, 3]):
        assert (info["opponent_move"], info["payoffs"].any()) == (-1, False)


def test_under_noise_the_infos_give_what_was_really_thrown_and_the_seed_decides_it():
    def thrown(seed):
        match = parallel_env("weighted:noise=0.6,rounds=500")
        match.reset(seed=seed)
        steps = [match.step({"player_0": 0, "player_1": 0}) for _ in range(500)]
        for _, rewards, _, _, infos in steps:
            assert infos["player_0"]["payoffs"][infos["player_1"]["opponent_move"]] == rewards["player_0"]
        return [step[4]["player_0"]["opponent_move"] for step in steps]

    assert thrown(1) == thrown(1) != thrown(2)
    assert np.bincount(thrown(1)) / 500 == pytest.approx([0.6, 0.2, 0.2], abs=0.06)


def test_opponents_are_drawn_by_weight_and_each_step_names_the_one_that_played_it():
    batched = make_vec_env(500, {"rock": 0.9, "paper": 0.1, "scissors": 0}, "classic:rounds=2", seed=1, stagger=True)
    batched.reset()
    infos = [info for _ in range(3) for info in batched.step(np.zeros(500, int))[3]]
    assert {(info["opponent"], info["opponent_move"]) for info in infos} == {("rock", 0), ("paper", 1)}
    assert np.mean([info["opponent"] == "paper" for info in infos]) == pytest.approx(0.1, abs=0.03)


def test_a_dict_observation_holds_the_mask_even_at_the_end_of_a_match():
    rules = "dynamite:sticks=1,rounds=1"
    flat, batched = make_vec_env(1, "rock", rules), make_vec_env(1, "rock", rules, dict_observation=True)
    assert (batched.reset()["observation"] == flat.reset()).all()
    observations, _, _, (info,) = batched.step(np.array([3]))
    assert (info["terminal_observation"]["action_mask"][3], observations["action_mask"][0, 3]) == (0, 1)
    aec = env("dynamite:sticks=1", dict_observation=True)
    aec.reset()
    aec.step(3)
    aec.step(0)
    assert [aec.observe(agent)["action_mask"][3] for agent in aec.agents] == [0, 1]
    assert "action_mask" not in aec.infos["player_0"]


def test_the_state_is_both_observations_and_hides_a_move_that_is_held_back():
    aec = env()
    aec.reset()
    opening = aec.state()
    aec.step(1)
    assert (aec.state() == opening).all()
    aec.step(2)
    assert aec.state().tolist() == [*aec.observe("player_0"), *aec.observe("player_1")] != opening.tolist()


def test_set_attr_changes_only_the_matches_that_it_is_given():
    batched = make_vec_env(3, "rock")
    batched.set_attr("level", 1, indices=[0, 2])
    assert (batched.get_attr("level", [2, 0]), batched.has_attr("level")) == ([1, 1], False)
    batched.set_attr("level", 2)
    batched.set_attr("level", 3, indices=-1)
    assert batched.get_attr("level") == [2, 2, 3]
    with pytest.raises(InputError, match="rules are fixed"):
        batched.set_attr("rules", "dynamite")


def test_each_move_has_its_own_picture_and_a_batch_tiles_them():
    batched = make_vec_env(4, "copycat", "well", render_mode="rgb_array")
    batched.reset()
    batched.step(np.arange(4))
    assert len({picture[60, 40].tobytes() for picture in batched.get_images()}) == 4
    assert batched.render().shape == (2 * 208, 2 * 384, 3)
    assert make_vec_env(2, "rock", render_mode="ansi").render() == "\n".join(
        ["round 0: no moves yet, score 0 to 0"] * 2
    )
