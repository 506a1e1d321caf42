"""From an agent's name to its file: `champion`, `memory`, a file, a run, a folder of runs, or `RUN@STEPS`.

Any of them may end in parameters, as in `runs/x:max_loss=off`.
"""

import itertools
import logging
import os
import re
from pathlib import Path
from typing import NamedTuple

from throwdown.agents.run_folder import (
    AGENT_FILE,
    CHECKPOINTS,
    agent_path,
    checkpoint_agents,
    is_run,
    learners_of,
    runs_in,
)
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.support.specs import split_spec

AGENT_SUFFIX = ".safetensors"
SHIPPED = Path(__file__).parent / "shipped"
SHIPPED_NAMES = "champion", "memory"
_RUN_AT_STEPS = re.compile(r"(?P<run>.+)@(?P<steps>[0-9][0-9,_]{0,20})(?P<suffix>:[^@]*=[^@]*)?")


class AgentFile(NamedTuple):
    stem: str
    path: Path
    suffix: str = ""
    """The parameters as they were written, with their colon."""

    @property
    def name(self) -> str:
        return self.stem + self.suffix

    @property
    def parameters(self) -> dict[str, str]:
        return split_spec(f"agent{self.suffix}")[1]


def agent_files(spec: str | os.PathLike[str], rules: Rules, quietly: bool = False) -> list[AgentFile]:
    """The agents that a name stands for; none if it is not an agent's name. `rules` choose the champion."""
    reasons: list[InputError] = []
    files = _agent_files(spec, rules, reasons)
    if reasons and not files:
        raise reasons[0]
    for reason in [] if quietly else reasons:
        logging.getLogger("throwdown").info(f"Leaving one out: {reason}")
    return files


def _agent_files(spec: str | os.PathLike[str], rules: Rules, reasons: list[InputError]) -> list[AgentFile]:
    """`reasons` gets one for each run that has not come far enough."""
    name = spec.partition(":")[0].strip().lower() if isinstance(spec, str) else None
    if name == "champion":
        return [champion_file(rules, split_spec(str(spec))[1])]
    path, suffix = _path_and_suffix(os.fspath(spec))
    if path:
        return _files_at(path, suffix, reasons)
    # After the paths, since a run of the config `memory` may well be in a folder of that name.
    if name == "memory":
        return [_shipped(name, name, split_spec(str(spec))[1])]
    if (found := _RUN_AT_STEPS.fullmatch(os.fspath(spec))) and (folder := existing_path(found["run"])):
        steps = int(re.sub("[,_]", "", found["steps"]))
        return _at_steps(_runs(folder), steps, found["suffix"] or "", reasons)
    return []


def champion_file(rules: Rules, parameters: dict[str, str]) -> AgentFile:
    """The shipped agent that suits these rules."""
    if rules.game.has_classic_moves:
        return _shipped("champion", "dynamite" if rules.has_dynamite else "classic", parameters)
    if not any(map(any, rules.game.payoffs + rules.game.mirrored.payoffs)):
        raise InputError(f"the game {rules.name} has no champion, since it has nothing to win: every round is a draw")
    if rules.is_zero_sum:
        return _shipped("champion", "memory", parameters)
    if rules.game.is_symmetric and rules.moves == 2:
        return _shipped("champion", "dilemma", parameters)
    raise InputError(
        f"the game {rules.name} has no champion: one plays any zero-sum game, and one any symmetric game of two moves; "
        'train the config "quick" under its rules'
    )


def _shipped(name: str, stem: str, parameters: dict[str, str]) -> AgentFile:
    listed = ",".join(f"{key}={text}" for key, text in parameters.items())
    return AgentFile(name, SHIPPED / f"{stem}{AGENT_SUFFIX}", listed and f":{listed}")


def checkpoint_files(spec: str) -> list[AgentFile]:
    """Each checkpoint of a run, or of each run in a folder, oldest first."""
    path, suffix = _path_and_suffix(spec)
    return _checkpoints_at(path, suffix) if path else []


def existing_path(text: str) -> Path | None:
    # Unlike `Path`'s methods, these raise nothing for an overlong name or an unknown user.
    expanded = os.path.expanduser(text)  # noqa: PTH111
    return Path(expanded) if os.path.exists(expanded) else None  # noqa: PTH110


def _path_and_suffix(spec: str) -> tuple[Path | None, str]:
    stem, _, listed = spec.rpartition(":")
    if existing_path(spec) or "=" not in listed:
        return existing_path(spec), ""
    return existing_path(stem), f":{listed}"


def _files_at(path: Path, suffix: str, reasons: list[InputError]) -> list[AgentFile]:
    if not path.is_dir():
        return [AgentFile(str(path), path, suffix)] if path.suffix.lower() == AGENT_SUFFIX else []
    if path.name == CHECKPOINTS and (checkpoints := _checkpoints_at(path, suffix)):
        return checkpoints
    if is_run(path) and learners_of(path) == [path]:
        return [AgentFile(str(path), agent_path(path), suffix)]
    seeds = itertools.groupby(runs_in(path), lambda run: str(run).rpartition("seed-")[0])
    return [file for _, runs in seeds for file in _trained_alike(list(runs), suffix, reasons)]


def _trained_alike(runs: list[Path], suffix: str, reasons: list[InputError]) -> list[AgentFile]:
    """Seeds are averaged, so only those that have finished count; or while none has, all at the same checkpoint."""
    steps = {run: [steps for steps, _ in checkpoint_agents(run)] for run in runs}
    if finished := [run for run in runs if (run / AGENT_FILE).is_file()]:
        # After the budget was raised, a run may have finished only the old one.
        most = max(steps[run][-1:] for run in finished)
        finished = [run for run in finished if steps[run][-1:] in (most, [])]
        reasons += [InputError(f"the run {run} has not finished") for run in runs if run not in finished]
        return [AgentFile(str(run), run / AGENT_FILE, suffix) for run in finished]
    if not (begun := [set(each) for each in steps.values() if each]):
        reasons.append(InputError(f"the run {runs[0]} has no agent or checkpoint yet"))
        return []
    return _at_steps(runs, max(set.intersection(*begun) or set.union(*begun)), suffix, reasons)


def _runs(folder: Path) -> list[Path]:
    is_inside_run = folder.name == CHECKPOINTS and not checkpoint_agents(folder)
    return runs_in(folder) or [folder.parent if is_inside_run else folder]


def _checkpoints_at(folder: Path, suffix: str) -> list[AgentFile]:
    return [
        AgentFile(f"{run}@{steps}", file, suffix) for run in _runs(folder) for steps, file in checkpoint_agents(run)
    ]


def _at_steps(runs: list[Path], steps: int, suffix: str, reasons: list[InputError]) -> list[AgentFile]:
    files = []
    for run in runs:
        try:
            files.append(AgentFile(f"{run}@{steps}", _checkpoint(run, steps), suffix))
        except InputError as error:
            reasons.append(error)
    return files


def _checkpoint(run: Path, steps: int) -> Path:
    if not (files := dict(checkpoint_agents(run))):
        raise InputError(f'"{run}" is not a run folder with checkpoints')
    if steps not in files:
        nearest = sorted(sorted(files, key=lambda other: abs(other - steps))[:5])
        raise InputError(f"{run} has no checkpoint at {steps} steps; the nearest: {', '.join(map(str, nearest))}")
    return files[steps]
