"""The `onnx` format, driven as its docs say."""

import json
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from scipy.special import softmax

from tests.agents.random_agents import random_agent
from tests.formats.export.contest import NATIVE_TOLERANCE, export, product_mixes
from throwdown.agents.entrant import agent_entrant
from throwdown.agents.policies.graph import GraphNetwork
from throwdown.agents.shapes import NetworkShape
from throwdown.engine.seat import Seat
from throwdown.formats.export.targets import ALL_TARGETS
from throwdown.game.referee import settle
from throwdown.support.errors import InputError


def features_of(rounds, rules, last_moves):
    """From the table in docs/enter-a-contest.md."""
    state = rules.new_state()
    for mine, theirs in rounds:
        settle(state, mine, theirs)
    newest_first = [*rounds[::-1], *[(rules.moves, rules.moves)] * last_moves][:last_moves]
    lead, played = state.my_score - state.their_score, len(rounds)
    progress = played / rules.rounds
    if rules.target:
        progress = max(progress, (state.my_score + state.their_score) / (2 * rules.target))
    standing = [progress, lead / (abs(lead) + 30), played / (played + 20)]
    if rules.has_dynamite:
        sticks = np.array([state.my_sticks, state.their_sticks])
        standing += [min(state.pot, 12) / 4, *(sticks / max(1, rules.sticks)), *(sticks > 0)]
    return np.concatenate([np.eye(rules.moves + 1)[np.ravel(newest_first)].ravel(), standing])


@pytest.mark.parametrize(
    ("rules", "shape"),
    [
        ("classic", NetworkShape(6, "gru", 7, "linear")),
        ("well", NetworkShape(6, "none", 7, "linear")),
        ("dynamite:target=60,sticks=3", NetworkShape(0, "lstm", 7, "linear")),
    ],
)
def test_the_graph_gives_the_unguarded_agents_mix(rules, shape, tmp_path):
    entrant = agent_entrant(random_agent(rules, "moves:n=3", shape), max_loss=None)
    path, rules = export(entrant, "onnx", tmp_path)
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    metadata = {key: json.loads(text) for key, text in session.get_modelmeta().custom_metadata_map.items()}
    assert metadata["moves"] == list(rules.game.names)

    matches = [list(map(tuple, each)) for each in np.random.default_rng(0).integers(rules.moves, size=(2, 30, 2))]
    state, mixes = np.array(metadata["first_state"] * 2, np.float32), []
    for played in range(30):
        features = np.array([features_of(each[:played], rules, metadata["last_moves"]) for each in matches], np.float32)
        policy, state = session.run(["policy", "next_state"], {"features": features, "state": state})
        if rules.has_dynamite:
            policy[features[:, -2] == 0, 3] = -np.inf
        mixes.append(softmax(policy, axis=1))
    product = np.stack([product_mixes(entrant, rules, each) for each in matches], axis=1)
    np.testing.assert_allclose(mixes, product, rtol=0, atol=NATIVE_TOLERANCE)


def test_the_graph_gives_the_agents_forecast(tmp_path):
    entrant = agent_entrant(random_agent("lizard-spock", "moves"))
    path, rules = export(entrant, "onnx", tmp_path)
    inputs = {"features": np.float32([features_of([], rules, 2)]), "state": np.zeros((1, 7), np.float32)}
    (forecast,) = onnxruntime.InferenceSession(path).run(["forecast"], inputs)
    with entrant.player() as player:
        Seat(player, rules, "Opponent", seed=0).choose()
        np.testing.assert_allclose(softmax(forecast[0]), player.expected, rtol=0, atol=NATIVE_TOLERANCE)


@pytest.fixture
def own_network():
    """Its logits are its state, which starts away from zero. It ignores the features."""
    text = """<ir_version: 8, opset_import: ["": 17]>
        own (float[1, 3] state) => (float[1, 3] policy, float[1, 3] forecast, float[1, 3] next_state) {
            policy = Identity(state)
            forecast = Neg(state)
            next_state = Sin(state)
        }"""
    network = GraphNetwork("own.py:Own", {}, onnx.parser.parse_model(text).SerializeToString(), np.float32([[1, 0, 2]]))
    return agent_entrant(replace(random_agent(observation="moves"), network=network, weights={}), max_loss=None)


def test_a_network_of_the_users_own_is_called_the_same_way(own_network, tmp_path):
    path, rules = export(own_network, "onnx", tmp_path)
    session, rounds = onnxruntime.InferenceSession(path), [(0, 1), (2, 2), (1, 0)]
    state = np.float32(json.loads(session.get_modelmeta().custom_metadata_map["first_state"]))
    for played, mix in enumerate(product_mixes(own_network, rules, rounds)):
        features = np.float32([features_of(rounds[:played], rules, 2)])
        policy, state = session.run(["policy", "next_state"], {"features": features, "state": state})
        np.testing.assert_allclose(softmax(policy[0]), mix, rtol=0, atol=NATIVE_TOLERANCE)


@pytest.mark.parametrize("format", [target.name for target in ALL_TARGETS if target.extra == "native"])
def test_the_compiled_formats_say_why_they_cannot_hold_it(format, own_network, tmp_path):
    with pytest.raises(InputError, match="has a network of its own, which cannot be compiled"):
        export(own_network, format, tmp_path)
