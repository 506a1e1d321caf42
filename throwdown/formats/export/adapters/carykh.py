"""Cary Huang's format."""

from typing import Any

from throwdown.formats.export.adapters.agent_match import AgentMatch, secret_seed
from throwdown.formats.export.adapters.data import OPENING
from throwdown.game.moves import cooperative_move


def strategy(history: Any, memory: AgentMatch | None) -> tuple[int, AgentMatch]:
    """In `history` and in the answer, 1 is to cooperate and 0 to defect."""
    cooperate, memory = cooperative_move(OPENING["payoffs"]), memory or AgentMatch(secret_seed())
    for both in history.T[len(memory.history) :]:
        memory.tell(*(cooperate if cooperated else 1 - cooperate for cooperated in both))
    return int(memory.choose() == cooperate), memory
