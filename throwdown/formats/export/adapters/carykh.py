"""Cary Huang's format."""

from typing import Any

from throwdown.formats.export.adapters.agent_match import AgentMatch, secret_seed, to_cooperate


def strategy(history: Any, memory: AgentMatch | None) -> tuple[int, AgentMatch]:
    """In `history` and in the answer, 1 is to cooperate and 0 to defect."""
    cooperate, memory = to_cooperate(), memory or AgentMatch(secret_seed())
    for both in history.T[len(memory.history) :]:
        memory.tell(*(cooperate if cooperated else 1 - cooperate for cooperated in both))
    return int(memory.choose() == cooperate), memory
