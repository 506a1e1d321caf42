"""The example memory network's fixed layers against plain Python, and what its training adds."""

import math
from collections import defaultdict

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from examples.networks.memory_v2 import LONGEST, ROUNDS, TABLES, CountTables, MemoryNetworkV2, RepeatSearch
from throwdown.agents.policies.graph import GraphNetwork
from throwdown.envs import make_vec_env
from throwdown.game.rules import RULE_NAMES
from throwdown.training.config.loading import load_config
from throwdown.training.config.schema import NetworkConfig, PpoConfig
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.networks.factory import NetworkFactory
from throwdown.training.ppo import SequencePPO


def blank(layer):
    return [part[None] for part in layer.blank]


def searched(rounds):
    """What followed each search's repeat, by side, with moves numbered from 1."""
    state = blank(history := RepeatSearch())
    for pair in [(0, 0), *rounds]:
        _, followed, state = history(torch.tensor(pair).float().view(1, 2, 1), state)
    return followed[0].T.tolist()


def repeat_length(stream, end):
    length = 0
    while length < min(end, LONGEST) and stream[end - 1 - length] == stream[-1 - length]:
        length += 1
    return length


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3)), min_size=2, max_size=12), st.integers(1, 6))
def test_history_finds_the_nearest_and_the_farthest_of_the_longest_repeats(phrase, times):
    rounds, expected = phrase * times + phrase[:1], []
    for choose in (max, min):
        for stream in (*zip(*rounds, strict=True), rounds):
            lengths = {end: repeat_length(stream, end) for end in range(1, len(rounds))}
            expected.append(list(rounds[choose(end for end in lengths if lengths[end] == max(lengths.values()))]))
    assert searched(rounds) == expected


def test_history_has_no_idea_without_a_repeat_and_forgets_what_is_too_old():
    assert searched([(1, 1), (2, 2)]) == [[0, 0]] * 6
    assert searched([(3, 3), (2, 1), *[(1, 1)] * (ROUNDS - 2), (3, 3)]) == [[2, 1]] * 6
    assert searched([(3, 3), (2, 1), *[(1, 1)] * (ROUNDS - 1), (3, 3)]) == [[0, 0]] * 6


def digit_of(digit, rounds, moves):
    """Before the match began, each side counts as having played the last move."""
    if digit[0] == "r":
        return len(rounds) % int(digit[1])
    padded = [(moves - 1, moves - 1)] * 4 + rounds
    first, *others = (padded[-int(term[1])]["mt".index(term[0])] for term in digit.split("-"))
    return (first - sum(others)) % moves


@pytest.mark.parametrize("moves", [2, 3, 5])
def test_each_table_counts_what_followed_its_context(moves):
    rounds = [tuple(pair) for pair in np.random.default_rng(moves).integers(moves, size=(150, 2)).tolist()]
    history, tables = RepeatSearch(), CountTables(moves, slots=math.inf)
    history_state, state = blank(history), blank(tables)
    for pair in [(-1, -1), *rounds]:
        numbers = torch.tensor(pair).float().view(1, 2, 1)
        played, _, history_state = history(numbers + 1, history_state)
        counts, state = tables((numbers == torch.arange(moves)).float(), played, state)

    for index, table in enumerate(TABLES):
        for side in range(2):
            rows = defaultdict(lambda: np.zeros(moves))
            for now in range(len(rounds) + 1):
                row = rows[tuple(digit_of(digit, rounds[:now], moves) for digit in table.context)]
                anchor = 0 if table.anchor is None else digit_of(f"{'mt'[side ^ table.anchor]}1", rounds[:now], moves)
                if now < len(rounds):
                    row *= table.decay
                    row[(rounds[now][side] - anchor) % moves] += 1
            assert counts[0, :, 2 * index + side].numpy() == pytest.approx(np.roll(row, anchor), abs=1e-4), table


@pytest.mark.parametrize("moves", [2, 4, 25])
@pytest.mark.parametrize("slots", [1, 125])
def test_it_plays_a_game_of_any_size(moves, slots):
    payoffs = np.random.default_rng(1).integers(-3, 4, (moves, moves)).tolist()
    network = MemoryNetworkV2(2 * moves + 2, moves, payoffs, slots=slots)
    features = torch.eye(moves + 1)[torch.arange(40).view(10, 2, 2) ** 2 % moves].flatten(2)
    output, state = network(features, network.initial_state(2))
    assert output.policy.shape == (10, 2, moves) and output.policy.isfinite().all() and state.isfinite().all()


def test_a_few_updates_teach_it_to_read_bots_that_it_meets_once():
    env = make_vec_env(32, "generated:follower", "lizard-spock:rounds=160", "moves:n=1", seed=1)
    ppo = PpoConfig(sequence=4, learning_rate=0.01, future_weight=0)
    model = SequencePPO(env, NetworkConfig(factory="memory-v2"), ppo, seed=1)
    before = model.learn(1).rollout.rewards.mean()
    assert abs(before) < 0.1 < 0.2 < model.learn(32 * 300).rollout.rewards.mean()


def test_the_config_goes_on_from_an_agent_of_the_first_version():
    stored = GraphNetwork("memory", {"width": 8})
    assert NetworkConfig(factory="memory-v2").continuing(stored) == NetworkFactory("memory", {"width": 8})


@pytest.mark.parametrize("rules", RULE_NAMES)
def test_the_config_has_a_league_under_every_bundled_rule_set(rules):
    players = OpponentPool.of(load_config("memory", [f"rules={rules}"])).players
    assert ("generated:tiered" in [player.name for player in players]) == (rules in ("classic", "hundred", "kaggle"))
