"""Reading the data at the end of this file."""

import base64
import functools
import io
from typing import Any

import numpy as np

from throwdown.agents.decision import AgentSettings
from throwdown.formats.export.adapters.data import PACKED_SETTINGS


@functools.lru_cache(maxsize=1)
def unpacked_settings() -> AgentSettings:
    with np.load(io.BytesIO(base64.b64decode(PACKED_SETTINGS)), allow_pickle=False) as archive:
        return _filled(AgentSettings(), "settings", dict(archive))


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
