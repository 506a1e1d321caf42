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

from throwdown.agents.agent import MAX_FILE_BYTES, Weights
from throwdown.agents.policies.graph import INPUTS, OUTPUTS, GraphNetwork
from throwdown.support.errors import InputError
from throwdown.support.extras import import_extra
from throwdown.training.networks.checks import check_network
from throwdown.training.networks.user_network import UserNetwork
from throwdown.training.user_code.reference import UserCode, blaming

CHECKED_ROUNDS = 8


def export_module(
    module: nn.Module, features: int, moves: int, name: str | None = None
) -> tuple[GraphNetwork, Weights]:
    """The network and the weights of an `Agent`, from a module on the interface of docs/bring-a-network.md.

    Its graph takes any number of matches at once, if the module can be traced so.

    Args:
        module: The module, which is left as it is.
        features: The length of its observation.
        moves: The number of moves in its game.
        name: What messages and the agent file call it; by default, `module:Class`.
    """
    name = name or str(UserCode.of(type(module)))
    with blaming(name, "to be copied"):
        # A frozen module's weights are stored as those of one that trains, so that a run can start from them.
        module = copy.deepcopy(module).cpu()
        if not any(each.requires_grad for each in module.parameters()):
            module.requires_grad_()
    check_network(network := UserNetwork(module, name, features, moves))
    try:
        graph = GraphExporter(network, {}, batched=True).graph()
    except InputError:
        graph = GraphExporter(network, {}).graph()
    return graph, network.export_weights()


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
    """Makes a network's graph as it trains. Tracing takes seconds, so later graphs are the first with new weights.

    A `batched` graph takes any number of matches. It is slower to trace, and often slower in a single match.
    """

    def __init__(self, network: UserNetwork, options: dict[str, Any], batched: bool = False) -> None:
        for package in ("onnxruntime", "onnxscript"):
            import_extra(package, "onnx", f"the network {network.name}")
        self._network, self._options, self._batched, name = network, options, batched, network.name
        self._model: Any = None
        # An agent file holds the weights twice: in the graph, and by name.
        if (size := 2 * sum(each.nbytes for each in network.export_weights().values())) > MAX_FILE_BYTES:
            raise InputError(f"the agent of {name} would take {size / 1e6:,.0f} MB, over {MAX_FILE_BYTES / 1e6:.0f}")
        if any(isinstance(layer, nn.LSTM) and layer.proj_size for layer in network.modules()):
            raise InputError(f"{name} has an LSTM with proj_size, which does not export to ONNX; use a Linear after it")

    def graph(self) -> GraphNetwork:
        """The network as it stands. Every graph is compared with torch before it is given out."""
        name = self._network.name
        with blaming(name, "to export to ONNX"):
            one_round = _OneRound(copy.deepcopy(self._network.module).cpu().eval())
        if self._model is not None:
            graph = self._with_weights(one_round)
            if not self._first_difference(graph, one_round):
                return graph
        # A trace can hold, as a constant, something that has changed since.
        self._trace(one_round)
        graph = self._with_weights(one_round)
        if part := self._first_difference(graph, one_round):
            raise InputError(
                f"the network {name} gives another {part} as an ONNX graph; keep all that it remembers in its state, "
                "draw no random numbers in forward, and upgrade onnxscript"
            )
        return graph

    def _trace(self, one_round: _OneRound) -> None:
        # Torch takes a size of 1 to be fixed.
        matches, axes = (2, ({0: "matches"}, {0: "matches"})) if self._batched else (1, None)
        example = torch.zeros(matches, self._network.features), self._blank_state(matches)
        with blaming(self._network.name, "to export to ONNX"), _quietly():
            # Unoptimised, the weights keep their names. onnxruntime optimises the graph when it loads it.
            program: Any = torch.onnx.export(
                one_round,
                example,
                input_names=INPUTS,
                output_names=OUTPUTS,
                dynamo=True,
                dynamic_shapes=axes,
                optimize=False,
                verbose=False,
            )
        self._model = program.model_proto
        for part in (self._model.graph, *self._model.graph.node, *self._model.graph.value_info):
            # These hold stack traces, with the paths of the author's machine.
            del part.metadata_props[:]

    def _with_weights(self, one_round: _OneRound) -> GraphNetwork:
        from onnx import numpy_helper

        tensors = one_round.state_dict()
        for initializer in self._model.graph.initializer:
            if initializer.name in tensors:
                initializer.CopyFrom(numpy_helper.from_array(tensors[initializer.name].numpy(), initializer.name))
        model = self._model.SerializeToString(deterministic=True)
        return GraphNetwork(str(self._network.name), self._options, model, self._blank_state(1).numpy().copy())

    def _blank_state(self, matches: int) -> Tensor:
        return self._network.blank_state(matches)[0].detach().cpu().contiguous()

    @torch.no_grad()
    def _first_difference(self, graph: GraphNetwork, one_round: _OneRound) -> str | None:
        """The output in which the two disagree. Both start each round from torch's state, so rounding cannot grow."""
        rng = np.random.default_rng(0)
        for matches in (1, 3) if self._batched else (1,):
            state = self._blank_state(matches)
            for features in rng.integers(2, size=(CHECKED_ROUNDS, matches, self._network.features)).astype(np.float32):
                with blaming(self._network.name, "to run as an ONNX graph"):
                    found = graph.run(features, state.contiguous().numpy())
                *_, state = expected = one_round(torch.from_numpy(features), state)
                for part, ours, torchs in zip(("policy", "forecast", "state"), found, expected, strict=True):
                    if ours.shape != torchs.shape or not np.allclose(ours, torchs.numpy(), 1e-2, 1e-3, equal_nan=True):
                        return part
        return None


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
