import onnx
import pytest
import torch
from torch import nn

from tests.training.awkward_networks import Stateless
from tests.training.tiny import tiny
from throwdown import InputError
from throwdown.agents import Agent
from throwdown.training.config.schema import NetworkConfig
from throwdown.training.networks.onnx_export import GraphExporter, export_module
from throwdown.training.networks.user_network import UserNetwork
from throwdown.training.run.trainer import Trainer

pytestmark = pytest.mark.usefixtures("quick_exports")


class Gru(Stateless):
    """As in many networks, its head starts at zero, so that its first policy hides what the GRU does."""

    def __init__(self, features, moves):
        super().__init__(features, moves)
        self.embed = nn.GRU(features, 8)
        nn.init.zeros_(self.head.weight)

    def initial_state(self, matches):
        return torch.zeros(matches, 8)

    def forward(self, features, state):
        hidden, state = self.embed(features, state[None])
        return self.output(hidden), state[0]


def test_a_gru_that_is_exported_with_the_wrong_equation_is_refused(monkeypatch):
    def export_as_onnxscript_0_7_0(*arguments, export=torch.onnx.export, **keywords):
        program = export(*arguments, **keywords)
        (gru,) = (node for node in program.model.graph if node.op_type == "GRU")
        del gru.attributes["linear_before_reset"]
        return program

    monkeypatch.setattr(torch.onnx, "export", export_as_onnxscript_0_7_0)
    with pytest.raises(InputError, match="gives another state as an ONNX graph"):
        GraphExporter(UserNetwork(Gru(19, 3), "Gru", 19, 3), {}).graph()


class Changing(Stateless):
    scale, noise = 1.0, 0.0

    def output(self, hidden):
        return super().output(self.scale * hidden + (self.noise * torch.rand_like(hidden) if self.noise else 0))


def test_every_later_graph_is_compared_too_and_traced_again_if_it_must_be():
    module, features = Changing(19, 3), torch.ones(1, 19)
    exporter = GraphExporter(UserNetwork(module, "Changing", 19, 3), {})
    exporter.graph()
    module.scale = 5.0
    graph, (output, _) = exporter.graph(), module(features[None], None)
    assert graph.run(features.numpy(), graph.initial_state)[0] == pytest.approx(output.policy[0].detach(), abs=1e-5)
    module.noise = 5.0
    with pytest.raises(InputError, match="gives another policy as an ONNX graph"):
        exporter.graph()


class ByMatch(Stateless):
    def forward(self, features, state):
        return self.output(torch.stack([self.embed(match) for match in features.unbind(1)], 1)), state


def test_a_module_that_cannot_be_traced_for_any_number_of_matches_is_traced_for_one():
    graph, _ = export_module(ByMatch(19, 3), 19, 3)
    assert onnx.load_from_string(graph.model).graph.input[0].type.tensor_type.shape.dim[0].dim_value == 1


def test_an_lstm_with_a_projection_is_refused_in_one_line():
    module = Stateless(19, 3)
    module.lstm = nn.LSTM(19, 8, proj_size=4)
    with pytest.raises(InputError, match="proj_size, which does not export"):
        export_module(module, 19, 3)


def test_a_run_starts_from_the_weights_of_a_module_that_was_trained_elsewhere(tmp_path):
    module, config = (
        Stateless(19, 3).requires_grad_(False),
        tiny("observation=moves", f"start_from={tmp_path}/a.safetensors"),
    )
    graph, weights = export_module(module, 19, 3)
    assert onnx.load_from_string(graph.model).graph.input[0].type.tensor_type.shape.dim[0].dim_param == "matches"
    Agent(config.parsed_rules(), config.parsed_observation(), graph, weights).save(config.start_from)
    started = Trainer(config.model_copy(update={"network": NetworkConfig(factory=Stateless)})).model.policy.network
    torch.testing.assert_close(started.module.state_dict(), module.state_dict(), rtol=0, atol=0)
    assert module.training and not module.head.weight.requires_grad
