"""An agent's numbers as source text, which `adapters/unpacking.py` reads back."""

import base64
import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from throwdown.agents.decision import AgentSettings
from throwdown.game.rules import Rules


def data_source(settings: AgentSettings, rules: Rules) -> str:
    """What takes the place of `adapters/data.py`."""
    archive = io.BytesIO()
    np.savez_compressed(archive, **dict(_columns(settings, "settings")))
    opening = {name: value for name, value in rules.opening().items() if name != "random_state"}
    fields = "".join(f'    "{name}": {value!r},\n' for name, value in opening.items())
    return (
        f"# ===== data =====\n\nOPENING = {{\n{fields}}}\n\n"
        "# The network's weights, the predictors' plan and any equilibrium values: a NumPy .npz file in base 64.\n"
        f'PACKED_SETTINGS = """\n{base64.encodebytes(archive.getvalue()).decode()}"""\n'
    )


def _columns(values: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Each field's numbers, flat, without the zeros that fill its unused end."""
    for name in values.dtype.names or ():
        yield from _columns(values[name], f"{path}.{name}")
    if not values.dtype.names:
        flat = np.ravel(values)
        yield path, flat[: np.flatnonzero(flat).max(initial=-1) + 1]
