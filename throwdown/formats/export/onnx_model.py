"""The `onnx` format: one round of the network, from `features` and `state` to `policy`, `forecast` and `next_state`."""

import json
import logging
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from throwdown.agents.agent import Agent
from throwdown.agents.forward import logit_count
from throwdown.game.rules import Rules

OPSET = 17
# The oldest file version that has that opset, so that older runtimes open it.
IR_VERSION = 8


def onnx_model(agent: Agent, rules: Rules, name: str) -> bytes:
    """Its metadata names the moves, and holds the first state."""
    model, first_state = _built_in_model(agent, rules)
    model.producer_name, model.graph.name = "throwdown", name
    metadata = {
        "moves": rules.game.names,
        "last_moves": agent.observation.last_moves,
        "rules": rules.to_json(),
        "first_state": first_state.tolist(),
    }
    helper.set_model_props(model, {key: json.dumps(value) for key, value in metadata.items()})
    return model.SerializeToString()


def try_model(model: bytes) -> None:
    """Run a round from the first state, as a user would."""
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    state = np.array([json.loads(session.get_modelmeta().custom_metadata_map["first_state"])], np.float32)
    (width,) = (each.shape[1] for each in session.get_inputs() if each.name == "features")
    session.run(None, {"features": np.zeros((1, width), np.float32), "state": state})
    logging.getLogger(__name__).info("It ran in onnxruntime.")


class _GraphBuilder:
    """Each method adds nodes, and gives the names of their results."""

    def __init__(self, agent: Agent) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants = [
            numpy_helper.from_array(array.astype(np.float32), key) for key, array in agent.weights.items()
        ]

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


def _built_in_model(agent: Agent, rules: Rules) -> tuple[onnx.ModelProto, Any]:
    """The network of `agents/forward.py`, with its linear head."""
    shape, graph = agent.network, _GraphBuilder(agent)
    encoded = graph("Relu", graph.layer("encoder", "features")) if shape.encoder else "features"
    hidden, state = _core(graph, shape.core, shape.hidden, graph.layer("core_input", encoded))
    graph("Concat", *state, axis=1, named="next_state")
    outputs = graph.layer("head", graph("Concat", encoded, hidden, axis=1) if shape.encoder else hidden)
    graph.columns(outputs, 0, rules.moves, named="policy")
    graph.columns(outputs, logit_count(rules.moves), rules.moves, named="forecast")

    def batches(**widths: int) -> list[onnx.ValueInfoProto]:
        return [helper.make_tensor_value_info(key, onnx.TensorProto.FLOAT, ["matches", n]) for key, n in widths.items()]

    state_width = len(state) * shape.hidden
    described = helper.make_graph(
        graph.nodes,
        "agent",
        batches(features=int(agent.observation.layout(rules).length), state=state_width),
        batches(policy=rules.moves, forecast=rules.moves, next_state=state_width),
        graph.constants,
    )
    opsets = [helper.make_opsetid("", OPSET)]
    return helper.make_model(described, opset_imports=opsets, ir_version=IR_VERSION), np.zeros(state_width)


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
