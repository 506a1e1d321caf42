from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from throwdown.agents.guard.solving import solution_of

from tests.agents.random_agents import random_agent
from throwdown import InputError, Rules
from throwdown.agents.entrant import agent_entrant
from throwdown.agents.guard.budget import RiskBudget, guard
from throwdown.agents.guard.stage_game import StageGame, fill_stage_game
from throwdown.game.referee import MatchState, settle
from throwdown.game.rules import parse_rules
from throwdown.roster import resolve_one
from throwdown.search.equilibrium import solve
from throwdown.search.stage import points_left, state_value
from throwdown.tournament import play_match
from throwdown.tournament.play.match import run_match

# My move by theirs.
PAYOFFS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
mixes = st.lists(st.floats(0, 1), min_size=3, max_size=3).filter(lambda weights: sum(weights) > 0.01)


def guarded(rules, state, budget, max_loss, weights):
    match, stage_game, mix = MatchState.new(**vars(state)), StageGame.new(), np.array(weights) / sum(weights)
    fill_stage_game(solution_of(rules), match, stage_game)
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


@pytest.mark.parametrize(("payoffs", "expected"), [([[0, -1], [1, 0]], [0, 1]), ([[3, -4], [5, 1]], [1, 0])])
def test_under_payoffs_it_acts_only_if_the_table_is_zero_sum(payoffs, expected):
    rules = parse_rules({"moves": ["a", "b"], "payoffs": payoffs})
    assert guarded(rules, rules.new_state(), RiskBudget.new(), 0, [1, 0]) == pytest.approx(expected)
