"""Trained agents at play time. Nothing here needs torch, and the names load on first use."""

from typing import TYPE_CHECKING

from throwdown.support.lazy import lazy_names

if TYPE_CHECKING:
    from throwdown.agents.agent import Agent, load_agent
    from throwdown.agents.entrant import AgentEntrant, AgentPlayer
    from throwdown.agents.policies.player import PolicyPlayer

__all__ = ["Agent", "AgentEntrant", "AgentPlayer", "PolicyPlayer", "load_agent"]
__getattr__ = lazy_names(
    __name__,
    {"agent": ["Agent", "load_agent"], "entrant": ["AgentEntrant", "AgentPlayer"], "policies.player": ["PolicyPlayer"]},
)
