"""Reading the data at the end of this file."""

import base64
import functools
import io
from typing import Any

import numpy as np

from throwdown.agents.decision import AgentSettings
from throwdown.formats.export.adapters.data import PACKED_AGENT
from throwdown.game.referee import MatchState


class PackedAgent:
    def __init__(self) -> None:
        with np.load(io.BytesIO(base64.b64decode(PACKED_AGENT)), allow_pickle=False) as archive:
            columns = dict(archive)
        self.settings: AgentSettings = _filled(AgentSettings(), "settings", columns)
        self.openings: list[MatchState] = _filled([MatchState() for _ in range(columns["count"])], "openings", columns)
        """A match before its first round, under each set of rules that it knows."""
        self.graph, self.first_state = columns.get("graph"), columns.get("first_state")
        """A network of the user's own, as an ONNX model."""

    def opening_for(self, payoffs: Any, their_payoffs: Any = None) -> MatchState | None:
        """The one with this table, which may be filled out with zeros."""
        for opening in self.openings:
            if _is_same(opening.payoffs, payoffs) and _is_same(opening.their_payoffs, their_payoffs):
                return opening
        return None


@functools.lru_cache(maxsize=1)
def packed_agent() -> PackedAgent:
    return PackedAgent()


def _is_same(table: Any, given: Any) -> bool:
    if given is None:
        return True
    return np.array_equal(table[: len(given), : len(given[0])], given) and np.sum(table != 0) == np.count_nonzero(given)


def _filled(blank: Any, path: str, columns: dict[str, Any]) -> Any:
    """Each field takes the next numbers of its column, and stays zero once they run out."""
    if isinstance(blank, list):
        return [_filled(each, path, columns) for each in blank]
    if path not in columns:
        for name, value in list(vars(blank).items()):
            setattr(blank, name, _filled(value, f"{path}.{name}", columns))
        return blank
    size = getattr(blank, "size", 1)
    numbers, columns[path] = columns[path][:size], columns[path][size:]
    if isinstance(blank, np.ndarray):
        blank.reshape(-1)[: len(numbers)] = numbers
        return blank
    return numbers.item() if len(numbers) else blank
