"""One round of a user's network as an ONNX graph."""

import contextlib
import copy
import logging
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from throwdown.agents.agent import MAX_FILE_BYTES
from throwdown.agents.graph import INPUTS, OUTPUTS, GraphNetwork
from throwdown.support.errors import InputError
from throwdown.support.extras import import_extra
from throwdown.training.networks.factory import blaming
from throwdown.training.networks.user_network import UserNetwork

CHECKED_ROUNDS = 8


class _OneRound(nn.Module):
    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module

    def forward(self, features: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # A graph cannot change its inputs, nor give one of them back under another name, so these are copied.
        (policy, _, *forecast), state = self.module(features[None].clone(), state.clone())
        has_forecast = forecast and forecast[0] is not None
        return policy[0], forecast[0][0] if has_forecast else torch.zeros_like(policy[0]), state


class GraphExporter:
    """Tracing takes seconds, so the graph is traced once, and each agent gets it with the weights of the moment."""

    def __init__(self, network: UserNetwork) -> None:
        for package in ("onnxruntime", "onnxscript"):
            import_extra(package, "onnx", "training a network from network.factory")
        self._network, spec = network, network.factory.spec
        example = torch.zeros(1, network.features), self._initial_state()
        # An agent file holds the weights twice: in the graph, and by name.
        if (size := 2 * sum(each.nbytes for each in network.export_weights().values())) > MAX_FILE_BYTES:
            raise InputError(f"the agent of {spec} would take {size / 1e6:,.0f} MB, over {MAX_FILE_BYTES / 1e6:.0f}")
        with blaming(spec, "to export to ONNX"), _quietly():
            self._round = _OneRound(copy.deepcopy(network.module).cpu().eval())
            # Unoptimised, the weights keep their names. onnxruntime optimises the graph when it loads it.
            program: Any = torch.onnx.export(
                self._round,
                example,
                input_names=INPUTS,
                output_names=OUTPUTS,
                dynamo=True,
                optimize=False,
                verbose=False,
            )
        self._model = program.model_proto
        for part in (self._model.graph, *self._model.graph.node, *self._model.graph.value_info):
            # These hold stack traces, with the paths of the author's machine.
            del part.metadata_props[:]
        self._require_same_play(self.graph())

    def graph(self) -> GraphNetwork:
        from onnx import numpy_helper

        self._round.module.load_state_dict(self._network.module.state_dict())
        tensors = self._round.state_dict()
        for initializer in self._model.graph.initializer:
            if initializer.name in tensors:
                initializer.CopyFrom(numpy_helper.from_array(tensors[initializer.name].numpy(), initializer.name))
        factory = self._network.factory
        model = self._model.SerializeToString(deterministic=True)
        return GraphNetwork(str(factory.spec), factory.options, model, self._initial_state().numpy().copy())

    def _initial_state(self) -> Tensor:
        return self._network.blank_state(1)[0].detach().cpu().contiguous()

    @torch.no_grad()
    def _require_same_play(self, graph: GraphNetwork) -> None:
        spec, rng = self._network.factory.spec, np.random.default_rng(0)
        state, graph_state = self._initial_state(), graph.initial_state
        for features in rng.integers(2, size=(CHECKED_ROUNDS, 1, self._network.features)).astype(np.float32):
            policy, _, state = self._round(torch.from_numpy(features), state)
            with blaming(spec, "in onnxruntime"):
                graph_policy, _, graph_state = graph.run(features, graph_state)
            if not np.allclose(graph_policy, policy.numpy(), rtol=1e-2, atol=1e-3):
                raise InputError(
                    f"the network {spec} plays differently as an ONNX graph; keep all that it remembers in its state, "
                    "and draw no random numbers in forward"
                )


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """The exporter warns at length of things that no user can act on."""
    disabled = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)
