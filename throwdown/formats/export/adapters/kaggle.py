"""Kaggle's format. It calls the last function in the file."""

from typing import Any

from throwdown.formats.export.adapters.cargo import OPENING
from throwdown.formats.export.adapters.contestant import Contestant, secret_seed

# By the step that they play next, in the order of their calls: one function can be given both seats.
WAITING: dict[int, list[Contestant]] = {}


def _field(fields: Any, name: str, default: Any) -> Any:
    return fields.get(name, default) if isinstance(fields, dict) else getattr(fields, name, default)


def agent(observation: Any, configuration: Any) -> int:
    step = _field(observation, "step", 0)
    if WAITING.get(step):
        contestant = WAITING[step].pop(0)
        contestant.tell(contestant.chosen, _field(observation, "lastOpponentAction", None))
    else:
        # Kaggle counts the state before the first round as a step.
        rounds = _field(configuration, "episodeSteps", OPENING["rounds"] + 1) - 1
        contestant = Contestant(secret_seed(), rounds=max(rounds, 1))
    for earlier in set(WAITING) - {step, step + 1}:
        del WAITING[earlier]
    WAITING.setdefault(step + 1, []).append(contestant)
    return contestant.choose()
