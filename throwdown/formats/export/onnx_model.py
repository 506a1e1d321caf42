"""The `onnx` format: one round of the network, from `features` and `state` to `policy`, `forecast` and `next_state`."""

import json
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from throwdown.agents.agent import Weights
from throwdown.agents.entrant import AgentEntrant
from throwdown.agents.forward import logit_count
from throwdown.agents.observation import Layout
from throwdown.agents.policies.graph import INPUTS, GraphNetwork
from throwdown.agents.shapes import NetworkShape
from throwdown.game.moves import cooperative_move
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, option

OPSET = 17
# The oldest file version that has that opset, so that older runtimes open it.
IR_VERSION = 8


def onnx_model(entrant: AgentEntrant, rules: Rules, name: str) -> GraphNetwork:
    """Its metadata names the moves, and holds the first state."""
    agent = entrant.agent
    features = int(agent.observation.layout(rules).length)
    if isinstance(agent.network, GraphNetwork):
        model, first_state = _own_model(agent.network, features), agent.network.initial_state
    elif agent.observation.bank:
        raise InputError(
            f'"{entrant.name}" reads the bank of predictors, which an ONNX graph cannot hold; '
            f"use {option('format')} js or library, or train on the moves observation"
        )
    else:
        model, first_state = _built_in_model(agent.network, agent.weights, agent.observation.layout(rules), rules)
    model.producer_name, model.graph.name = "throwdown", name
    metadata = {
        "moves": rules.game.names,
        "rules": rules.to_json(),
        "observation": agent.observation.name,
        "last_moves": agent.observation.last_moves,
        "first_state": first_state.tolist(),
    }
    helper.set_model_props(model, {key: json.dumps(value) for key, value in metadata.items()})
    return GraphNetwork(name, {}, model.SerializeToString(), first_state)


def _own_model(network: GraphNetwork, features: int) -> onnx.ModelProto:
    """torch leaves out an input that the network ignores. It is put back, so that every export is called alike."""
    model = onnx.load_from_string(network.model)
    for name, example in zip(INPUTS, (np.zeros((1, features), np.float32), network.initial_state), strict=True):
        if name not in [each.name for each in model.graph.input]:
            element = helper.np_dtype_to_tensor_dtype(example.dtype)
            model.graph.input.append(helper.make_tensor_value_info(name, element, example.shape))
    return model


class _GraphBuilder:
    """Each method adds nodes, and gives the names of their results."""

    def __init__(self, weights: Weights) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants = [numpy_helper.from_array(array.astype(np.float32), key) for key, array in weights.items()]

    def __call__(self, operator: str, *inputs: str, named: str = "", **attributes: Any) -> str:
        output = named or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def layer(self, name: str, inputs: str) -> str:
        return self("Gemm", inputs, f"{name}.weight", f"{name}.bias", transB=1)

    def columns(self, matrix: str, first: int, count: int, named: str = "") -> str:
        start, end, axis = (self("Constant", value_ints=[value]) for value in (first, first + count, 1))
        return self("Slice", matrix, start, end, axis, named=named)

    def blocks(self, matrix: str, count: int, width: int) -> list[str]:
        return [self.columns(matrix, block * width, width) for block in range(count)]


def _built_in_model(shape: NetworkShape, weights: Weights, layout: Layout, rules: Rules) -> tuple[onnx.ModelProto, Any]:
    """The network of `agents/forward.py`, with its linear head."""
    graph, features, moves = _GraphBuilder(weights), int(layout.length), int(layout.moves)
    inputs = graph.columns("features", int(layout.first_input), int(layout.inputs))
    encoded = graph("Relu", graph.layer("encoder", inputs)) if shape.encoder else inputs
    hidden, state = _core(graph, shape.core, shape.hidden, graph.layer("core_input", encoded))
    graph("Concat", *state, axis=1, named="next_state")
    outputs = graph.layer("head", graph("Concat", encoded, hidden, axis=1) if shape.encoder else hidden)
    # A network that reads the table has cooperation first.
    flip = cooperative_move(rules.game.payoffs) if layout.table else 0
    for name, first in ("policy", 0), ("forecast", logit_count(moves)):
        places = graph("Constant", value_ints=[first + (move ^ flip) for move in range(moves)])
        graph("Gather", outputs, places, named=name, axis=1)

    def batches(**widths: int) -> list[onnx.ValueInfoProto]:
        return [helper.make_tensor_value_info(key, onnx.TensorProto.FLOAT, ["matches", n]) for key, n in widths.items()]

    state_width = len(state) * shape.hidden
    described = helper.make_graph(
        graph.nodes,
        "agent",
        batches(features=features, state=state_width),
        batches(policy=moves, forecast=moves, next_state=state_width),
        graph.constants,
    )
    opsets = [helper.make_opsetid("", OPSET)]
    model = helper.make_model(described, opset_imports=opsets, ir_version=IR_VERSION)
    return model, np.zeros((1, state_width), np.float32)


def _core(graph: _GraphBuilder, core: str, width: int, from_input: str) -> tuple[str, list[str]]:
    """The core's output, and the parts of the next state. A core with no memory ignores `state`."""
    if core == "none":
        hidden = graph("Tanh", from_input)
        return hidden, [hidden]
    previous = graph.columns("state", 0, width)
    from_hidden = graph.layer("core_hidden", previous)
    summed = graph("Add", from_input, from_hidden)
    if core == "gru":
        reset, keep = (graph("Sigmoid", each) for each in graph.blocks(summed, 2, width))
        new_input, new_hidden = (graph.columns(each, 2 * width, width) for each in (from_input, from_hidden))
        candidate = graph("Tanh", graph("Add", new_input, graph("Mul", reset, new_hidden)))
        hidden = graph("Add", candidate, graph("Mul", keep, graph("Sub", previous, candidate)))
        return hidden, [hidden]
    admit, keep, candidate, show = graph.blocks(summed, 4, width)
    kept = graph("Mul", graph("Sigmoid", keep), graph.columns("state", width, width))
    cell = graph("Add", kept, graph("Mul", graph("Sigmoid", admit), graph("Tanh", candidate)))
    hidden = graph("Mul", graph("Sigmoid", show), graph("Tanh", cell))
    return hidden, [hidden, cell]
