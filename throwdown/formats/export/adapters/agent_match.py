"""The agent in one match, for the formats that run in Python."""

import copy
import functools
import os
from typing import Any

import numpy as np

from throwdown.agents.decision import make_safe, observe
from throwdown.agents.mixes import make_legal_mix, normalise
from throwdown.formats.export.adapters.agent_seat import AgentSeat, choose_move, tell_round
from throwdown.formats.export.adapters.unpacking import packed_agent
from throwdown.game.moves import cooperative_move
from throwdown.game.referee import INVALID, MatchState

LETTERS = "RPSDW"
MOVE_OF_LETTER = {letter: move for move, letter in enumerate(LETTERS)}


def secret_seed() -> int:
    """From the system, because a host or a rival can seed the global generators."""
    return int.from_bytes(os.urandom(8), "little")


def to_cooperate() -> int:
    return cooperative_move(packed_agent().openings[0].payoffs)


@functools.lru_cache(maxsize=1)
def _graph_session() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(
        np.asarray(packed_agent().graph).tobytes(), options, providers=["CPUExecutionProvider"]
    )


class AgentMatch:
    def __init__(self, seed: int, opening: MatchState | None = None, **rules: Any) -> None:
        agent = packed_agent()
        self.settings, self.seat, self.graph_state = agent.settings, AgentSeat(), agent.first_state
        self.seat.match = copy.copy(opening or agent.openings[0])
        vars(self.seat.match).update(rules)
        self.seat.match.random_state = np.uint64(seed)
        self.history: list[tuple[int, int]] = []

    @property
    def mix(self) -> Any:
        """The mixed strategy that the latest move was drawn from."""
        return self.seat.memory.activations.mix[: self.seat.match.moves]

    def choose(self) -> int:
        self._run_any_graph()
        return choose_move(self.settings, self.seat)

    def tell(self, mine: Any, theirs: Any) -> None:
        """Take in a round, whatever the referee gave as its moves."""
        self.history.append((mine, theirs))
        self._run_any_graph()
        moves = range(self.settings.layout.moves)
        tell_round(self.settings, self.seat, *(int(move) if move in moves else INVALID for move in (mine, theirs)))

    def _run_any_graph(self) -> None:
        """Decide as `decide` does, with a network of the user's own in place of the built-in one."""
        if self.graph_state is None or self.seat.has_decided:
            return
        match, memory, session = self.seat.match, self.seat.memory, _graph_session()
        observe(self.settings, memory, match)
        given = {
            "features": memory.activations.features[None, : self.settings.layout.length],
            "state": self.graph_state,
        }
        inputs = {each.name: given[each.name] for each in session.get_inputs()}
        policy, expected, self.graph_state = session.run(["policy", "forecast", "next_state"], inputs)
        forecast = memory.activations.forecast[: match.their_moves]
        self.mix[:], forecast[:] = policy[0, : match.moves], expected[0, : match.their_moves]
        make_legal_mix(self.mix, True, match)
        normalise(forecast, True)
        make_safe(self.settings, memory, match)
        self.seat.has_decided = True
