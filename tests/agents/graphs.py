"""Small ONNX agents made by hand, sound and unsound."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from throwdown.agents import Agent
from throwdown.agents.policies.graph import GraphNetwork
from throwdown.agents.shapes import parse_observation
from throwdown.game.rules import parse_rules

FLOAT, FEATURES = TensorProto.FLOAT, 19
value = helper.make_tensor_value_info


def tensor(name, values, kind=np.float32):
    return numpy_helper.from_array(np.array(values, kind), name)


def graph_model(nodes=(), tensors=(), rows=1):
    """A recurrent network with random weights. `nodes` may make `extra`, which is added to its logits."""
    weights = np.random.default_rng(0).normal(0, 1, (FEATURES, 3))
    graph = helper.make_graph(
        [
            *(nodes or [helper.make_node("Constant", [], ["extra"], value=tensor("", 0))]),
            helper.make_node("MatMul", ["features", "weights"], ["forecast"]),
            helper.make_node("Sum", ["forecast", "state", "extra"], ["policy"]),
            helper.make_node("Tanh", ["policy"], ["next_state"]),
        ],
        "agent",
        [value("features", FLOAT, [rows, FEATURES]), value("state", FLOAT, [rows, 3])],
        [value(name, FLOAT, [rows, 3]) for name in ("policy", "forecast", "next_state")],
        [tensor("weights", weights), *tensors],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()


def graph_agent(model):
    """The model goes in unchecked, as it would in another program's hands."""
    network, rules = GraphNetwork("by-hand", {}, b"", np.ones((1, 3), np.float32)), parse_rules("classic")
    vars(network)["model"] = model
    return Agent(rules, parse_observation("moves", rules), network, {})


def endless_model():
    inputs = [value("turn", TensorProto.INT64, []), value("go", TensorProto.BOOL, []), value("sum", FLOAT, [1, 3])]
    steps = [helper.make_node("Identity", ["go"], ["go_on"]), helper.make_node("Sin", ["sum"], ["next"])]
    body = helper.make_graph(
        steps, "body", inputs, [value("go_on", TensorProto.BOOL, []), value("next", FLOAT, [1, 3])]
    )
    loop = helper.make_node("Loop", ["turns", "", "state"], ["extra"], body=body)
    return graph_model([loop], [tensor("turns", 2**62, np.int64)])


def hungry_model():
    """Each round fills 400 MB."""
    nodes = [
        helper.make_node("Expand", ["state", "shape"], ["many"]),
        helper.make_node("ReduceMax", ["many"], ["extra"]),
    ]
    return graph_model(nodes, [tensor("shape", [2**25, 3], np.int64)])


def prying_model(file, in_subgraph):
    """It takes its logits from a file."""
    secret = tensor("extra" if not in_subgraph else "", [[0, 0, 0]])
    secret.ClearField("raw_data")
    secret.data_location = TensorProto.EXTERNAL
    secret.external_data.add(key="location", value=file)
    if not in_subgraph:
        return graph_model([helper.make_node("Identity", ["state"], ["unused"])], [secret])
    constant = helper.make_node("Constant", [], ["read"], value=secret)
    branch = helper.make_graph([constant], "branch", [], [value("read", FLOAT, [1, 3])])
    choice = helper.make_node("If", ["yes"], ["extra"], then_branch=branch, else_branch=branch)
    return graph_model([choice], [tensor("yes", True, bool)])
