"""An agent whose ONNX graph runs in a process of its own, under an entry's limits.

A graph is a program: it can loop for ever, or ask for any amount of memory.
"""

import contextlib
import io
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from throwdown.agents.entrant import AgentEntrant, AgentPlayer
from throwdown.agents.policies.graph import GraphNetwork, GraphSeat, import_onnxruntime
from throwdown.engine.seat import RefereeError
from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import Format, Launch, Likeness, cannot_run
from throwdown.formats.entries.hosts.graph import GRAPH_FILE, STATE_FILE
from throwdown.formats.entries.isolation.process import SupervisedProcess
from throwdown.formats.entries.isolation.proxy import Proxy
from throwdown.formats.entries.options import LoadOptions
from throwdown.formats.entries.source import Source
from throwdown.game.player import Player
from throwdown.game.rules import Rules

# In this order, so that onnxruntime starts with its telemetry off.
_LAUNCH = Launch(adapter="graph.GraphAdapter", libraries=("throwdown.formats.entries.hosts.graph", "onnxruntime"))


class IsolatedAgent(AgentEntrant):
    timed = True
    """It has time limits, so a tournament can give up on it."""

    def __init__(self, entrant: AgentEntrant, network: GraphNetwork, file: Path, options: LoadOptions) -> None:
        super().__init__(entrant.agent, entrant.name, entrant.max_loss)
        state = io.BytesIO()
        np.save(state, network.initial_state)
        files: dict[str, bytes | Path] = {f"agent/{GRAPH_FILE}": network.model, f"agent/{STATE_FILE}": state.getvalue()}
        self.options, self._files = options, EntryFiles(f"agent/{GRAPH_FILE}", "", files, {}, (file,))

    def try_network(self, rules: Rules) -> None:
        """A graph that does not run forfeits, as any broken entry does."""
        import_onnxruntime()

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        try:
            process = SupervisedProcess(self._files, _LAUNCH, self.options.memory_mb, class_name="")
        except OSError as error:
            raise RefereeError(cannot_run(self._files.originals[0], str(error))) from error
        with contextlib.closing(process):
            yield _IsolatedPlayer(self, process)


class _GraphFormat(Format):
    name, language = "agent", ""

    def likeness(self, source: Source) -> Likeness:
        return Likeness.NONE


class _IsolatedPlayer(AgentPlayer, Proxy):
    """It plays as any agent does, and asks for its logits as a proxy asks for a move."""

    def __init__(self, entrant: IsolatedAgent, process: SupervisedProcess) -> None:
        AgentPlayer.__init__(self, entrant)
        Proxy.__init__(self, process, _GraphFormat(), entrant.options, (), None)

    def start(self) -> None:
        rules, observation = self.match.rules, self.entrant.agent.observation
        features = int(observation.layout(rules).length)
        setup = {"features": features, "moves": rules.game.size, "global_seed": 0, "system_seed": 0}
        self._ask(f"0\t{json.dumps(setup)}\t", self._clock.await_loading)
        self._seat = GraphSeat(self._step, observation, rules, self.entrant.max_loss, self.match.seed)

    def _step(self, features: np.ndarray, *_: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        answer = self._ask(f"--\t{features.tobytes().hex()}", self._clock.await_move)
        policy, forecast = np.frombuffer(bytes.fromhex(answer)).reshape(2, 1, -1)
        return policy, forecast
