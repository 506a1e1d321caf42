"""Where a training run keeps its agents."""

import re
from pathlib import Path

from throwdown.support.errors import InputError

AGENT_FILE = "agent.safetensors"
CONFIG_FILE = "config.yaml"
CHECKPOINTS = "checkpoints"
SWEEP_FILE = "sweep.json"


def is_run(path: Path) -> bool:
    """A run, or one of its checkpoints. A folder of entries that happens to hold `agent.safetensors` is neither."""
    has_agent = (path / AGENT_FILE).is_file()
    if (path / CONFIG_FILE).is_file():
        return has_agent or (path / CHECKPOINTS).is_dir()
    return has_agent and path.resolve().parent.name == CHECKPOINTS


def learners_of(run: Path) -> list[Path]:
    """The folders that hold a run's agents: those of its two learners, or else its own."""
    return sorted(filter(is_run, run.glob("learner-[12]"))) or [run]


def runs_in(folder: Path) -> list[Path]:
    """The runs that `--seeds`, `--sweep` or `learners: 2` has begun in a folder, with the seeds in order."""
    pattern = "*/seed-*" if (folder / SWEEP_FILE).is_file() else "seed-*"
    runs = sorted(filter(is_run, folder.glob(pattern)), key=lambda run: (run.parent, len(run.name), run.name))
    return [learner for run in runs or [folder] for learner in learners_of(run) if learner != folder]


def checkpoint_folder(run: Path, steps: int) -> Path:
    return run / CHECKPOINTS / f"step-{steps:010d}"


def checkpoint_agents(run: Path) -> list[tuple[int, Path]]:
    """Each checkpoint's steps and agent file, oldest first."""
    files = run.glob(f"{CHECKPOINTS}/step-*/{AGENT_FILE}")
    return sorted((int(found[1]), file) for file in files if (found := re.fullmatch(r"step-(\d+)", file.parent.name)))


def agent_path(run: Path) -> Path:
    """The finished agent, or while there is none, the latest checkpoint's."""
    if (run / AGENT_FILE).is_file():
        return run / AGENT_FILE
    if checkpoints := checkpoint_agents(run):
        return checkpoints[-1][1]
    raise InputError(f"the run {run} has no agent or checkpoint yet")
