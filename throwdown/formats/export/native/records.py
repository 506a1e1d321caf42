"""The records that a native build works on: where their fields lie, and their contents as bytes."""

import struct
from typing import Any

import numpy as np

from throwdown.engine.program import opening_states
from throwdown.formats.export.adapters.agent_seat import AgentSeat
from throwdown.game.rules import Rules

_WORD = 8


def seat_field(path: str) -> tuple[int, np.dtype]:
    """The offset and type of a field of an `AgentSeat`, such as `match.pot`."""
    offset, dtype = 0, AgentSeat.dtype
    for name in path.split("."):
        assert dtype.fields
        dtype, start = dtype.fields[name][:2]
        offset += start
    return offset, dtype


SEAT_OFFSETS = {
    "seed": seat_field("match.random_state")[0],
    "noise": seat_field("match.noise_seed")[0],
    "mix": seat_field("memory.activations.mix")[0],
    "forecast": seat_field("memory.activations.forecast")[0],
}


def opening_seat(rules: Rules) -> Any:
    """An `AgentSeat` before the first round, with no seed yet."""
    return AgentSeat.new(match=opening_states(rules, [0])[0])


def without_zeros(record: Any) -> bytes:
    """A record's bytes as runs: each a 32-bit offset and length, little-endian, then that many bytes.

    Most of a record is room that the agent does not use. What is left is floats, which hardly compress.
    """
    data = record.tobytes()
    used = np.flatnonzero(np.frombuffer(data, f"u{_WORD}"))
    # A gap of one word is no longer than the heading of a new run.
    runs = np.split(used, np.flatnonzero(np.diff(used) > 2) + 1)
    spans = [(_WORD * int(run[0]), _WORD * int(run[-1] + 1)) for run in runs]
    return b"".join(struct.pack("<II", start, end - start) + data[start:end] for start, end in spans)
