"""Kaggle's format. It calls the last function in the file."""

from typing import Any

from throwdown.formats.entries.hosts.kaggle_library import kaggle_payoffs
from throwdown.formats.export.adapters.agent_match import AgentMatch, secret_seed
from throwdown.formats.export.adapters.unpacking import packed_agent

# By the step that they play next, in the order of their calls: one function can be given both seats.
WAITING: dict[int, list[AgentMatch]] = {}


def _field(fields: Any, name: str, default: Any) -> Any:
    return fields.get(name, default) if isinstance(fields, dict) else getattr(fields, name, default)


def agent(observation: Any, configuration: Any) -> int:
    step = _field(observation, "step", 0)
    if WAITING.get(step):
        agent_match = WAITING[step].pop(0)
        agent_match.tell(agent_match.seat.chosen, _field(observation, "lastOpponentAction", None))
    else:
        # Only Throwdown's referee gives the table. Kaggle's own follows from the number of signs.
        payoffs = _field(configuration, "payoffs", None) or kaggle_payoffs(_field(configuration, "signs", 3))
        opening = packed_agent().opening_for(payoffs)
        if opening is None:
            raise ValueError("this agent was exported for another game, or another seat")
        # Kaggle counts the state before the first round as a step.
        rounds = _field(configuration, "episodeSteps", opening.rounds + 1) - 1
        agent_match = AgentMatch(secret_seed(), opening, rounds=max(rounds, 1))
    for earlier in set(WAITING) - {step, step + 1}:
        del WAITING[earlier]
    WAITING.setdefault(step + 1, []).append(agent_match)
    return agent_match.choose()
