"""Trained agents at play time. Nothing here needs torch, and the names load on first use."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from throwdown.agents.agent import Agent, load_agent
    from throwdown.agents.entrant import AgentEntrant, AgentPlayer
    from throwdown.agents.policy_player import PolicyPlayer

__all__ = ["Agent", "AgentEntrant", "AgentPlayer", "PolicyPlayer", "load_agent"]
_MODULES = dict(zip(__all__, ("agent", "entrant", "entrant", "policy_player", "agent"), strict=True))


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
