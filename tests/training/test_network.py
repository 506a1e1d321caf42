import numpy as np
import pytest
import torch

from tests.agents.random_agents import random_agent
from throwdown.agents import AgentPlayer
from throwdown.agents.shapes import NetworkShape
from throwdown.engine.seat import Seat
from throwdown.envs import make_vec_env
from throwdown.training.networks.built_in import BuiltInNetwork


def network_of(agent):
    network = BuiltInNetwork(agent.network, agent.observation.layout(agent.rules), agent.rules.moves)
    network.import_weights(agent.weights)
    return network


@pytest.mark.parametrize("rules", ["classic", "dynamite"])
@pytest.mark.parametrize(
    ("observation", "shape"),
    [
        ("predictors:bank=large", NetworkShape(10, "gru", 7, "response")),
        ("predictors", NetworkShape(5, "none", 6, "response")),
        ("moves:n=3", NetworkShape(0, "lstm", 9, "linear")),
    ],
)
def test_torch_on_the_envs_observations_plays_as_the_player_does_for_a_whole_match(rules, observation, shape):
    agent = random_agent(rules, observation, shape, spread=0.15)
    env, player = make_vec_env(1, "generated:table", rules, observation, seed=3), AgentPlayer(agent, max_loss=None)
    seat, state = Seat(player, agent.rules, "", 1), env.batch.matches.states[0]
    seen, masks, mixes, forecasts = [env.reset()], [], [], []
    while True:
        masks.append(env.action_masks())
        move = seat.choose()
        mixes.append(player.mix)
        forecasts.append(player.expected)
        features, _, (over,), _ = env.step(np.array([move]))
        if over:
            break
        seen.append(features)
        seat.tell(int(state.my_last), int(state.their_last))

    network, starts = network_of(agent), np.zeros((len(seen), 1), bool)
    with torch.no_grad():
        outputs, _ = network(
            torch.tensor(np.array(seen)), network.blank_state(1), starts, torch.tensor(np.array(masks))
        )
    assert len(seen) >= 1000
    np.testing.assert_allclose(outputs.log_probs[..., 0].T.exp(), mixes, atol=2e-3)
    np.testing.assert_allclose(outputs.log_forecast[..., 0].T.exp(), forecasts, atol=2e-3)


@pytest.mark.parametrize("core", ["gru", "lstm"])
@torch.no_grad()
def test_a_sequence_with_match_starts_in_it_equals_its_rounds_one_by_one(core):
    network = network_of(random_agent(observation="moves", shape=NetworkShape(4, core, 5, "linear")))
    torch.manual_seed(0)
    features, starts = torch.randn(12, 6, 19), (torch.rand(12, 6) < 0.2).numpy()
    state = torch.randn_like(network.blank_state(6))
    whole, _ = network(features, state, starts, None)
    for step in range(12):
        single, state = network(features[step : step + 1], state, starts[step : step + 1], None)
        torch.testing.assert_close(single.log_probs[:, 0], whole.log_probs[:, step])
