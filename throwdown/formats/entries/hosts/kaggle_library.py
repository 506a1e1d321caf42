"""A stand-in for the parts of `kaggle_environments` that entries import. The real one pulls in JAX."""

from __future__ import annotations

import math
import random
import re
import sys
from collections import Counter
from types import ModuleType, SimpleNamespace
from typing import Any


class Struct(dict):
    """Answers to both `observation.step` and `observation["step"]`."""

    def __init__(self, *mapping: Any, **entries: Any) -> None:
        super().__init__(*mapping, **entries)
        self.__dict__ = self


def get_score(left_move: int, right_move: int) -> int:
    """1 if the left sign wins, -1 if it loses. Of two signs the higher wins, unless they differ by an even number."""
    if left_move == right_move:
        return 0
    return 1 if (left_move > right_move) == ((left_move - right_move) % 2 == 1) else -1


def kaggle_payoffs(signs: int) -> list[list[int]]:
    return [[get_score(mine, theirs) for theirs in range(signs)] for mine in range(signs)]


def structify(value: Any) -> Any:
    if isinstance(value, dict):
        return Struct({key: structify(each) for key, each in value.items()})
    return list(map(structify, value)) if isinstance(value, list) else value


class _Helper(dict):
    """`Observation` and `Configuration`, which read `episodeSteps` as `.episode_steps`."""

    def __getattr__(self, name: str) -> Any:
        key = re.sub(r"_([a-z])", lambda found: found[1].upper(), name)
        if key not in self:
            raise AttributeError(name)
        return self[key]


def _ignore(*arguments: Any, **options: Any) -> None:
    pass


def _make(*arguments: Any, **options: Any) -> SimpleNamespace:
    """An environment that plays nothing, for the trial matches that notebooks end with."""
    return SimpleNamespace(run=_ignore, reset=_ignore, render=_ignore)


def _sample_agents(signs: int) -> dict[str, Any]:
    """Kaggle's sample agents, which ensembles import as members."""
    last: dict[str, int] = {}
    seen: Counter[int] = Counter()

    def copy_opponent(observation: Any, configuration: Any) -> int:
        return observation.lastOpponentAction if observation.step else random.randrange(signs)

    def reactionary(observation: Any, configuration: Any) -> int:
        if not observation.step:
            last["reactionary"] = random.randrange(signs)
        else:
            last["reactionary"] = (observation.lastOpponentAction + 1) % signs
        return last["reactionary"]

    def counter_reactionary(observation: Any, configuration: Any) -> int:
        if not observation.step:
            last["counter"] = random.randrange(signs)
        elif get_score(last["counter"], observation.lastOpponentAction) == 1:
            last["counter"] = (last["counter"] + 2) % signs
        else:
            last["counter"] = (observation.lastOpponentAction + 1) % signs
        return last["counter"]

    def statistical(observation: Any, configuration: Any) -> int | None:
        if not observation.step:
            seen.clear()
            return None
        seen[observation.lastOpponentAction] += 1
        return (seen.most_common(1)[0][0] + 1) % signs

    return {
        "rock": lambda observation, configuration: 0,
        "paper": lambda observation, configuration: 1,
        "scissors": lambda observation, configuration: 2,
        **{agent.__name__: agent for agent in (copy_opponent, reactionary, counter_reactionary, statistical)},
    }


def install(signs: int) -> None:
    """Make the stand-in importable, afresh, unless this process has already imported the real thing."""
    if hasattr(sys.modules.get("kaggle_environments"), "__file__"):
        return
    agents = _sample_agents(signs)
    helpers = {"Observation": _Helper, "Configuration": _Helper}
    contents: dict[str, dict[str, Any]] = {
        "": {"make": _make, "evaluate": _ignore, "register": _ignore, "__version__": "1.7.11"},
        ".helpers": helpers,
        ".utils": {"Struct": Struct, "structify": structify},
        ".envs": {},
        ".envs.rps": {},
        ".envs.rps.utils": {"get_score": get_score, "math": math},
        ".envs.rps.agents": {"random": random, "get_score": get_score, **agents, "agents": agents},
        ".envs.rps.helpers": helpers,
        ".envs.rps.rps": {"get_score": get_score, "all_agents": agents, "agents": agents},
    }
    for suffix, names in contents.items():
        module = ModuleType(f"kaggle_environments{suffix}")
        vars(module).update(names, __path__=[])
        sys.modules[module.__name__] = module
        if suffix:
            parent, _, child = module.__name__.rpartition(".")
            setattr(sys.modules[parent], child, module)
