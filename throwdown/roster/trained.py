"""The agents in what training writes: a file, a run, its checkpoints, or a folder of runs.

`suffix` is an agent's parameters as the user wrote them, for its name; `parameters` are the same, as read.
"""

import logging
from pathlib import Path

from throwdown.game.entrant import Entrant
from throwdown.support.errors import InputError

AGENT_SUFFIX = ".safetensors"


def agents_at(path: Path, suffix: str, parameters: dict[str, str]) -> list[Entrant]:
    """An empty list if training did not write the path."""
    if not path.is_dir():
        is_agent = path.suffix.lower() == AGENT_SUFFIX
        return [load_agent_entrant(path, f"{path}{suffix}", parameters)] if is_agent else []
    from throwdown.agents.run_folder import CHECKPOINTS, agent_path, is_run, runs_in

    if path.name == CHECKPOINTS and (checkpoints := checkpoints_at(path, suffix, parameters)):
        return checkpoints
    runs = [path] if is_run(path) else runs_in(path)
    files, reasons = {}, []
    for run in runs:
        try:
            files[run] = agent_path(run)
        except InputError as error:
            reasons.append(error)
    if reasons and not files:
        raise reasons[0]
    for reason in reasons:
        logging.getLogger("throwdown").info(f"Leaving one out: {reason}")
    return [load_agent_entrant(file, f"{run}{suffix}", parameters) for run, file in files.items()]


def checkpoints_at(path: Path, suffix: str, parameters: dict[str, str]) -> list[Entrant]:
    from throwdown.agents.run_folder import CHECKPOINTS, checkpoint_agents, runs_in

    runs = runs_in(path) or [path.parent if path.name == CHECKPOINTS and not checkpoint_agents(path) else path]
    return [
        load_agent_entrant(file, f"{run}@{steps}{suffix}", parameters)
        for run in runs
        for steps, file in checkpoint_agents(run)
    ]


def checkpoint_at(run: Path, steps: int, suffix: str, parameters: dict[str, str]) -> Entrant:
    from throwdown.agents.run_folder import checkpoint_agents

    if not (files := dict(checkpoint_agents(run))):
        raise InputError(f'"{run}" is not a run folder with checkpoints')
    if steps not in files:
        nearest = sorted(sorted(files, key=lambda other: abs(other - steps))[:5])
        raise InputError(f"{run} has no checkpoint at {steps} steps; the nearest: {', '.join(map(str, nearest))}")
    return load_agent_entrant(files[steps], f"{run}@{steps}{suffix}", parameters)


def load_agent_entrant(file: Path, name: str, parameters: dict[str, str]) -> Entrant:
    from throwdown.agents.entrant import load_entrant

    return load_entrant(file, name, parameters)
