"""The host of an agent's ONNX graph. The referee observes, guards and draws the move; this only runs the graph.

The features come where another entry's scores would, and the answer is the two rows of logits, all in hexadecimal.
"""

import contextlib

import numpy as np

from throwdown.agents.policies.graph import GraphNetwork, GraphStepper
from throwdown.formats.entries.hosts.adapter import Adapter, Unpacked, Unplayable
from throwdown.support.errors import InputError

GRAPH_FILE, STATE_FILE = "agent.onnx", "initial_state.npy"


class GraphAdapter(Adapter):
    def __init__(self, entry: Unpacked) -> None:
        super().__init__(entry)
        network = GraphNetwork("", {}, entry.path.read_bytes(), np.load(entry.path.with_name(STATE_FILE)))
        self._features = np.zeros((1, entry.setup["features"]), np.float32)
        self._step = GraphStepper(network, entry.setup["moves"])
        # Opening the graph counts as loading. If it fails, the first move says why.
        with contextlib.suppress(Exception):
            _ = network.session

    def hear(self, mine: str, theirs: str, scores: str) -> None:
        self._features[0] = np.frombuffer(bytes.fromhex(scores), np.float32)

    def choose(self) -> str:
        try:
            return np.array(self._step(self._features, np.zeros(1, int), np.zeros(1, bool)), float).tobytes().hex()
        except InputError as error:
            raise Unplayable(str(error)) from error
