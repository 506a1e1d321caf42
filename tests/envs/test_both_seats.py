"""`parallel_batch`, rules that are drawn, and the environments of games whose seats differ."""

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test

import throwdown as td
from tests.game.test_two_seats import PENALTY
from throwdown.envs import env as aec_env
from throwdown.game.draws import parse_draw


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", ["pennies", "battle", "shapley", PENALTY])
def test_pettingzoos_own_tests_pass(rules):
    parallel_api_test(td.parallel_env(rules=rules), num_cycles=50)
    api_test(aec_env(rules=rules), num_cycles=50)


@pytest.mark.parametrize(
    ("rules", "observation"),
    [
        ("dilemma:rounds=12", "replies"),
        ("classic:rounds=12", "predictors"),
        ("dynamite:rounds=12,sticks=2", "moves"),
        (PENALTY | {"rounds": 12}, "moves"),
        (PENALTY | {"rounds": 12}, "votes"),
    ],
)
def test_each_row_of_a_batch_is_the_single_environment(rules, observation):
    batch, rng = td.parallel_batch(3, rules, observation), np.random.default_rng(0)
    singles = [td.parallel_env(rules=rules, observation=observation) for _ in range(3)]
    seen, _ = batch.reset(seed=1)
    alone = [each.reset(seed=1)[0] for each in singles]
    for _ in range(30):
        for agent in batch.agents:
            rows = [each[agent]["observation"] if isinstance(each[agent], dict) else each[agent] for each in alone]
            np.testing.assert_allclose(seen[agent], rows, atol=1e-6)
        actions = {agent: rng.integers(batch.action_space(agent).n, size=3) for agent in batch.agents}
        seen, rewards, terminated, truncated, _ = batch.step(actions)
        for row, single in enumerate(singles):
            alone[row], *others, _ = single.step({agent: int(moves[row]) for agent, moves in actions.items()})
            assert others == [{key: each[key][row] for key in each} for each in (rewards, terminated, truncated)]
            if not single.agents:
                alone[row] = single.reset()[0]


def test_a_batch_refuses_a_move_that_its_seat_lacks():
    batch = td.parallel_batch(2, PENALTY)
    batch.reset()
    with pytest.raises(td.InputError):
        batch.step({"player_0": [2, 2], "player_1": [2, 0]})


def test_each_match_draws_its_rules_from_a_list():
    batch = td.parallel_batch(400, ["dilemma", "stag-hunt"], seed=1)
    batch.reset()
    rewards = batch.step({"player_0": np.zeros(400, int), "player_1": np.zeros(400, int)})[1]["player_0"]
    cells = [td.parse_rules(name).game.payoffs[0][0] for name in ("dilemma", "stag-hunt")]
    assert set(rewards) == set(cells) and 160 < np.sum(rewards == cells[0]) < 240


@pytest.mark.parametrize("seed", range(30))
def test_generated_tables_are_of_the_kind_that_they_name(seed):
    (reward, sucker), (temptation, punishment) = parse_draw("generated:dilemma").sources[0].rules(seed).game.payoffs
    assert temptation > reward > punishment > sucker and 2 * reward >= temptation + sucker - 0.01
    rules = parse_draw("generated:moves=5,rounds=9").sources[0].rules(seed)
    table = np.array(rules.game.payoffs)
    assert table.shape == (5, 5) and (table == -table.T).all() and rules.rounds == 9
    assert (table.max(axis=1) > 0).all() and (table.min(axis=1) < 0).all()


@pytest.mark.parametrize(
    ("rules", "cause"),
    [("generated:moves=26", "25"), (["classic", "well"], "same number of moves"), (["well", "dilemma"], "zero-sum")],
)
def test_rules_that_cannot_be_drawn_together_are_refused(rules, cause):
    with pytest.raises(td.InputError, match=cause):
        td.parallel_batch(2, rules)
