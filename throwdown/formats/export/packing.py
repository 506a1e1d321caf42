"""An agent's numbers as source text, which `adapters/unpacking.py` reads back."""

import base64
import io
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from throwdown.agents.entrant import AgentEntrant
from throwdown.agents.policies.graph import GraphNetwork
from throwdown.engine.program import opening_states
from throwdown.game.rules import Rules


def data_source(entrant: AgentEntrant, all_rules: Sequence[Rules]) -> str:
    """What takes the place of `adapters/data.py`. The first of the rules are those that it plays unless told."""
    openings = np.concatenate([opening_states(rules, [0]) for rules in all_rules])
    columns = dict(_columns(entrant.settings(max(all_rules, key=lambda rules: rules.game.size)), "settings"))
    columns |= dict(_columns(openings, "openings"), count=len(openings))
    if isinstance(network := entrant.agent.network, GraphNetwork):
        columns |= {"graph": np.frombuffer(network.model, np.uint8), "first_state": network.initial_state}
    archive = io.BytesIO()
    np.savez_compressed(archive, **columns)
    return (
        "# ===== data =====\n\n"
        "# The network, the predictors' plan, the rules and their equilibrium: a NumPy .npz file in base 64.\n"
        f'PACKED_AGENT = """\n{base64.encodebytes(archive.getvalue()).decode()}"""\n'
    )


def _columns(values: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Each field's numbers, flat, without the zeros that fill its unused end."""
    for name in values.dtype.names or ():
        yield from _columns(values[name], f"{path}.{name}")
    if not values.dtype.names:
        flat = np.ravel(values)
        yield path, flat[: np.flatnonzero(flat).max(initial=-1) + 1]
