"""Agents and policies as entrants. The code that plays them is imported only when one is named."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from throwdown.agents.names import AGENT_SUFFIX, SHIPPED, AgentFile
from throwdown.game.entrant import Entrant
from throwdown.support.errors import InputError

if TYPE_CHECKING:
    from throwdown.formats import LoadOptions


def agent_entrants(files: list[AgentFile], options: "LoadOptions | None" = None) -> list[Entrant]:
    """Agents that were named, so a damaged one is refused."""
    entrants = [_agent_entrant(file, options) for file in files]
    for entrant in entrants:
        entrant.is_seed = len(files) > 1
    return entrants


def agents_in(folder: Path, bots: list[Entrant], options: "LoadOptions | None") -> list[Entrant]:
    """The agent files in a folder of entries. A damaged one forfeits, unless one of `bots` uses it."""
    from throwdown.formats.entries.entry import FileEntrant
    from throwdown.formats.entries.loading import NotPlayable

    helpers = {path.resolve() for bot in bots if isinstance(bot, FileEntrant) for path in bot.entry_files.originals}
    agents = []
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix.lower() == AGENT_SUFFIX and path.is_file():
            try:
                agents.append(_agent_entrant(AgentFile(path.stem, path), options))
            except NotPlayable as refusal:
                agents += [] if path.resolve() in helpers else [refusal.entrant]
    return agents


def policy_entrant(player: Any) -> Entrant | None:
    """The entrant of an `Agent`, a Stable-Baselines3 model or a torch module; None for anything else."""
    from throwdown.agents import Agent, PolicyPlayer
    from throwdown.agents.entrant import agent_entrant
    from throwdown.agents.policies.calling import is_model, is_module

    if isinstance(player, Agent):
        return agent_entrant(player)
    return PolicyPlayer(player) if is_model(player) or is_module(player) else None


def _agent_entrant(file: AgentFile, options: "LoadOptions | None") -> Entrant:
    from throwdown.agents.agent import read_agent
    from throwdown.agents.entrant import agent_entrant, parse_max_loss
    from throwdown.agents.policies.graph import GraphNetwork

    max_loss = parse_max_loss(file.name, file.parameters)
    try:
        entrant = agent_entrant(read_agent(file.path), file.name, max_loss)
    except InputError as error:
        from throwdown.formats.entries.entry import BrokenEntrant
        from throwdown.formats.entries.loading import NotPlayable

        raise NotPlayable(BrokenEntrant(file.path, str(error).replace(str(file.path), "it"))) from error
    # Anyone else's graph is a program, and so gets an entry's limits.
    if isinstance(network := entrant.agent.network, GraphNetwork) and file.path.parent != SHIPPED:
        from throwdown.formats import LoadOptions
        from throwdown.formats.entries import isolation
        from throwdown.formats.entries.graph_entry import IsolatedAgent

        if not (options := options or LoadOptions()).in_process and isolation.is_available():
            return IsolatedAgent(entrant, network, file.path, options)
    return entrant
