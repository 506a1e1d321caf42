from dataclasses import replace

import nashpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.agents.random_agents import random_agent
from throwdown import InputError, Rules
from throwdown.agents.entrant import agent_entrant
from throwdown.agents.guard.budget import RiskBudget, guard
from throwdown.agents.guard.stage_game import StageGame, fill_stage_game
from throwdown.game.referee import MatchState, settle
from throwdown.game.rules import parse_rules
from throwdown.game.solving import solved
from throwdown.roster import resolve_one
from throwdown.search.equilibrium import solve
from throwdown.search.stage import points_left, state_value
from throwdown.tournament import play_match
from throwdown.tournament.play.match import run_match

# My move by theirs.
PAYOFFS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
mixes = st.lists(st.floats(0, 1), min_size=3, max_size=3).filter(lambda weights: sum(weights) > 0.01)


def guarded(rules, state, budget, max_loss, weights):
    match = MatchState.new(**vars(state) | solved(rules.game, rules.noise))
    stage_game, mix = StageGame.new(), np.array(weights) / sum(weights)
    fill_stage_game(solve(rules), match, stage_game)
    guard(budget, max_loss, stage_game, match, mix)
    return mix


@given(st.floats(0, 5), st.lists(st.tuples(mixes, st.sampled_from([0, 1, 2, "best"])), min_size=1, max_size=80))
def test_no_policy_and_no_opponent_make_it_expect_to_lose_more_than_max_loss(max_loss, rounds):
    rules = Rules(rounds=len(rounds))
    state, budget, expected = rules.new_state(), RiskBudget.new(), 0.0
    for weights, reply in rounds:
        mix = guarded(rules, state, budget, max_loss, weights)
        assert mix.min() >= 0
        assert mix.sum() == pytest.approx(1)
        theirs = int((mix @ PAYOFFS).argmin()) if reply == "best" else reply
        expected += (mix @ PAYOFFS)[theirs]
        assert expected >= -max_loss - 1e-9
        settle(state, int(mix.argmax()), theirs)


@settings(max_examples=4)
@given(st.floats(0, 1), st.lists(st.floats(0.01, 1), min_size=5, max_size=5))
def test_under_dynamite_an_exact_best_response_takes_at_most_max_loss(max_loss, weights):
    """Over every line of the opening two rounds, counted in points and solved values, not by the guard's own books."""
    rules = parse_rules("dynamite:sticks=3,target=20")

    def prospect_against_the_best_reply(state, budget):
        if state.played == 2:
            value = state_value(
                solve(rules), points_left(MatchState.new(**vars(state))), state.my_sticks, state.their_sticks, state.pot
            )
            return state.my_score - state.their_score + value
        budget = budget.base.copy()[0]
        mix = guarded(rules, state, budget, max_loss, weights)

        def after(mine, theirs):
            following = MatchState(**vars(state))
            settle(following, mine, theirs)
            return prospect_against_the_best_reply(following, budget)

        return min(sum(mix[mine] * after(mine, theirs) for mine in range(5)) for theirs in range(5))

    assert prospect_against_the_best_reply(rules.new_state(), RiskBudget.new()) >= -max_loss - 1e-3


def test_a_policy_that_is_winning_is_left_alone():
    state, budget = Rules().new_state(), RiskBudget.new()
    for _ in range(30):
        mix = guarded(Rules(), state, budget, 1.0, [0, 1, 0])
        settle(state, 1, 0)
    assert mix.tolist() == [0, 1, 0]


def test_max_loss_is_set_for_each_player():
    limits = [resolve_one(f"champion{text}", "classic").max_loss for text in ("", ":max_loss=2.5", ":max_loss=OFF")]
    assert limits == [10, 2.5, None]
    with pytest.raises(InputError, match="0 or more"):
        resolve_one("champion:max_loss=-1", "classic")


@pytest.mark.parametrize("max_loss", [None, 10])
@pytest.mark.parametrize("seed", range(4))
def test_an_agent_never_overspends(max_loss, seed):
    rules = parse_rules("dynamite-strict:sticks=3")
    agent = random_agent(rules, seed=seed)
    agent.weights["head.bias"][3] = 1e5
    result = run_match(agent_entrant(agent, max_loss=max_loss), resolve_one("random", rules), rules, seed)
    assert result.faults == (None, None)
    assert result.moves[0].count(3) in ((3,) if max_loss is None else (1, 2, 3))


WELL = np.array([[0, -1, 1, -1], [1, 0, -1, 1], [-1, 1, 0, -1], [1, -1, 1, 0]])


@settings(max_examples=8)
@given(
    st.sampled_from([0, 0.1, 0.5]),
    st.sampled_from([0, 0.2, 1]),
    st.lists(st.floats(0, 1), min_size=4, max_size=4).filter(lambda weights: sum(weights) > 0.01),
)
def test_under_well_an_exact_best_response_takes_at_most_max_loss(noise, max_loss, weights):
    """Over every line of a four-round match, in real points. The guard reads only the opponent's thrown moves."""
    rules, slips = parse_rules(f"well:rounds=4,noise={noise}"), (1 - noise) * np.eye(4) + noise / 4

    def against_the_best_reply(state, budget):
        if state.over:
            return 0.0
        budget, by_thrown = budget.base.copy()[0], []
        gains = guarded(rules, state, budget, max_loss, weights) @ slips @ WELL
        for theirs in range(4):
            settle(following := MatchState(**vars(state)), 0, theirs)
            by_thrown.append(gains[theirs] + against_the_best_reply(following, budget))
        return (slips @ by_thrown).min()

    assert against_the_best_reply(rules.new_state(), RiskBudget.new()) >= -max_loss - 1e-9


@pytest.mark.parametrize("max_loss", [None, 10])
@pytest.mark.parametrize("rules", ["classic", "dynamite"])
def test_weights_that_overflow_play_the_equilibrium(rules, max_loss):
    agent = resolve_one("champion", rules).agent
    huge = replace(agent, weights={name: array * np.float32(1e20) for name, array in agent.weights.items()})
    result = play_match(agent_entrant(huge, max_loss=max_loss), "paper", rules, seed=1)
    assert result.score[0] > 0.8 * result.score[1]


cells = st.integers(-9, 9)


@settings(max_examples=60)
@given(st.data(), st.booleans(), st.sampled_from([0, 0, 0.2]), st.floats(0, 3))
def test_in_any_guarded_game_an_exact_best_response_gains_at_most_max_loss(data, is_zero_sum, noise, max_loss):
    """Over every line of a short match, in real points: zero-sum tables whose seats differ, and any symmetric one."""
    rows, columns = data.draw(st.tuples(st.integers(2, 3), st.integers(2, 3))) if is_zero_sum else (2, 2)
    table = np.reshape(data.draw(st.lists(cells, min_size=rows * columns, max_size=rows * columns)), (rows, columns))
    rules = parse_rules({"payoffs": (table, -table if is_zero_sum else table.T), "rounds": 4, "noise": noise})
    theirs = -table if is_zero_sum else table.T
    fair = (
        -nashpy_value(slips(rows, noise) @ table @ slips(columns, noise))
        if is_zero_sum
        else (table + table.T).max() / 2
    )
    if noise and not rules.is_zero_sum:
        fair = max(fair, -nashpy_value(-slips(rows, noise) @ theirs))
    weights = data.draw(st.lists(st.floats(0.01, 1), min_size=rows, max_size=rows))

    def best_total(state, budget):
        if state.over:
            return 0.0
        budget, by_thrown = budget.base.copy()[0], []
        gains = guarded(rules, state, budget, max_loss, weights) @ slips(rows, noise) @ theirs
        for move in range(columns):
            settle(following := MatchState(**vars(state)), 0, move)
            by_thrown.append(gains[move] + best_total(following, budget))
        return (slips(columns, noise) @ by_thrown).max()

    assert best_total(rules.new_state(), RiskBudget.new()) <= 4 * fair + max_loss * rules.scale + 1e-6


def slips(moves, noise):
    return (1 - noise) * np.eye(moves) + noise / moves


def nashpy_value(table):
    rows, columns = nashpy.Game(table).linear_program()
    return rows @ table @ columns


def test_in_the_dilemma_it_lets_a_defector_have_its_allowance_and_never_hinders_a_cooperator():
    agent = random_agent("dilemma", "moves", spread=0)
    agent.weights["head.bias"][0] = 50
    assert play_match(agent_entrant(agent, max_loss=None), "defector", "dilemma", seed=1).score == (0, 1000)
    totals = [play_match(agent, "defector", "dilemma", seed=seed).score[1] for seed in range(40)]
    assert np.mean(totals) == pytest.approx(610, abs=12)
    assert play_match(agent_entrant(agent, max_loss=0), "cooperator", "dilemma", seed=1).score[1] <= 600
    assert play_match(agent, "cooperator", "dilemma", seed=1).score == (600, 600)
