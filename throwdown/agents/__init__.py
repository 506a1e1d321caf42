"""Trained agents at play time. Nothing here needs torch."""

from throwdown.agents.agent import Agent, load_agent
from throwdown.agents.entrant import AgentEntrant, AgentPlayer
from throwdown.agents.policy_player import PolicyPlayer

__all__ = ["Agent", "AgentEntrant", "AgentPlayer", "PolicyPlayer", "load_agent"]
