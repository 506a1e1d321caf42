"""Agents as entrants. The code that plays them is imported only when one is named."""

from throwdown.agents.names import AGENT_SUFFIX, AgentFile
from throwdown.game.entrant import Entrant

__all__ = ["AGENT_SUFFIX", "agent_entrants"]


def agent_entrants(files: list[AgentFile]) -> list[Entrant]:
    if not files:
        return []
    from throwdown.agents.entrant import load_entrant

    return [load_entrant(file.path, file.name, file.parameters) for file in files]
