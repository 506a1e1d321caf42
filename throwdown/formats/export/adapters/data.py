"""The names of an export's data. `packing.py` writes their values at the end of the file."""

from typing import Any

OPENING: dict[str, Any] = {}
"""The fields of a `MatchState` before the first round, under the rules that it was exported for."""
PACKED_SETTINGS = ""
