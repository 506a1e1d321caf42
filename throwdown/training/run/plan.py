"""Which config a run has, and which folder: a new one, or one to resume."""

import contextlib
import itertools
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from throwdown.agents import load_agent
from throwdown.agents.run_folder import AGENT_FILE, CHECKPOINTS, CONFIG_FILE, SWEEP_FILE, checkpoint_agents, learners_of
from throwdown.support.errors import InputError, option
from throwdown.support.files import PARTIAL_SUFFIX, RUNS, numbered_folder, require_empty_folder, write_whole
from throwdown.support.seeds import seed_or_random
from throwdown.training.config.loading import (
    ConfigLike,
    config_text,
    differences,
    is_bundled,
    is_under,
    load_config,
    load_run_config,
)
from throwdown.training.config.overrides import Overrides, listed, overridden_keys
from throwdown.training.config.schema import Config
from throwdown.training.user_code.reference import CODE_KEYS, UserCode
from throwdown.training.user_code.stored import SOURCES, store_code, with_code_read

CURVES, GAME_FILE = "tensorboard", "game.yaml"
CHANGEABLE = ("steps", "device", "checkpoint_every", "evaluation", "league.python")
"""The keys that a resumed run may change."""


@dataclass(frozen=True)
class RunPlan:
    config: Config
    folder: Path
    overridden: tuple[str, ...]
    """The keys that `--set` changed. They keep their values on a resume, which so need not repeat them."""
    is_new: bool = False
    new_folders: tuple[Path, ...] = ()
    """Those that do not exist yet, from its own upward."""

    @classmethod
    def new(cls, config: Config, folder: Path, overridden: Sequence[str], code_copies: Path | None = None) -> "RunPlan":
        missing = tuple(path for path in (folder, *folder.parents) if not path.exists())
        return cls(with_code_read(config, code_copies), folder, tuple(overridden), True, missing)

    @property
    def learner_folders(self) -> list[Path]:
        """Each is an ordinary run."""
        return [self.folder / f"learner-{number}" for number in (1, 2)] if self.config.learners == 2 else [self.folder]

    @property
    def steps_trained(self) -> int:
        return _steps_trained(self.folder)

    @property
    def has_begun(self) -> bool:
        return (self.learner_folders[0] / CURVES).exists() or _steps_trained(self.folder) > 0

    @property
    def is_trained(self) -> bool:
        return not self.is_new and _steps_trained(self.folder) >= self.config.steps

    @property
    def is_finished(self) -> bool:
        return self.is_trained and all((folder / AGENT_FILE).is_file() for folder in self.learner_folders)

    def write(self) -> None:
        """Store the resolved config, and the user's files that it names."""
        for folder in dict.fromkeys([self.folder, *self.learner_folders]):
            write_whole(folder / CONFIG_FILE, config_text(self.config, list(dict.fromkeys(self.overridden))))
            (folder / CHECKPOINTS).mkdir(exist_ok=True)
            # If there is an agent, the budget has grown. The last checkpoint holds the same agent.
            (folder / AGENT_FILE).unlink(missing_ok=True)
        store_code(self.config, self.folder)
        if isinstance(game := self.config.parsed_rules().to_json(), dict):
            # For commands that take `--rules`, since the user's own file may be anywhere, or may change.
            write_whole(self.folder / GAME_FILE, yaml.safe_dump(game, sort_keys=False, allow_unicode=True))


def plan_run(
    source: ConfigLike, out: str | Path | None, overrides: Overrides, seed: int | None, resume: bool
) -> RunPlan:
    """Work out a run's config and folder, and write nothing. To resume, `source` may be the run's own folder."""
    overrides, given_seed = listed(overrides), [] if seed is None else [("seed", seed)]
    if (own := named_folder(source)) and (own / CONFIG_FILE).is_file():
        if not resume:
            raise InputError(
                f"{source} is a run; add {option('resume', True)}, or name its {CONFIG_FILE} to train it anew"
            )
        # Two learners go on only together.
        own = own.parent if own in learners_of(own.parent) and own != own.parent else own
        source, out = own / CONFIG_FILE, out or own
    folder = run_folder(source, out, resume)
    stored_file = folder / CONFIG_FILE
    if not (resume and stored_file.is_file()):
        config = load_config(source, [*overrides, *given_seed])
        if (out is not None or resume) and not _barely_begun(folder):
            advice = f"choose another {option('out')}" + f", or add {option('resume', True)}" * stored_file.is_file()
            require_empty_folder(folder, advice)
        config = config.model_copy(update={"seed": seed_or_random(config.seed)})
        return RunPlan.new(config, folder, overridden_keys(overrides))

    stored, earlier = load_run_config(stored_file)
    # A bundled config may have been retuned since the run began.
    source = stored_file if is_bundled(source) else source
    config = load_config(source, [*overrides, *given_seed], stored, ["seed", *earlier])
    require_resumable(stored, config, folder)
    if (steps := _steps_trained(folder)) < config.steps:
        if steps and not checkpoint_agents(learners_of(folder)[0]):
            raise InputError(f"{folder} has no checkpoints left; start a new run with {folder} as its start_from")
        config = with_code_read(config, folder / SOURCES)
    return RunPlan(config, folder, (*earlier, *overridden_keys(overrides)))


def named_folder(source: ConfigLike) -> Path | None:
    """The folder that was given in place of a config, if one was."""
    return Path(source) if isinstance(source, str | Path) and os.path.isdir(source) else None  # noqa: PTH112


def run_folder(source: ConfigLike, out: str | Path | None, resume: bool) -> Path:
    """`out`; or under runs/, the config's next numbered folder, or to resume, its latest."""
    if out is not None:
        return Path(out)
    if resume and (own := named_folder(source)) and ((own / CONFIG_FILE).is_file() or holds_runs(own)):
        return own
    name = Path(source).stem.lower() if isinstance(source, str | Path) else "run"
    folder = numbered_folder(name, latest=resume)
    if resume and not folder.exists():
        raise InputError(f'there is no run of "{name}" under {RUNS}/ to resume; name its folder with {option("out")}')
    return folder


def holds_runs(folder: Path) -> bool:
    """Whether it is a sweep, or a folder of seeds."""
    return (folder / SWEEP_FILE).is_file() or bool(seeds_in(folder))


def seeds_in(folder: Path) -> list[int]:
    names = (path.parent.name.removeprefix("seed-") for path in folder.glob(f"seed-*/{CONFIG_FILE}"))
    return sorted(int(name) for name in names if name.isdecimal())


def require_resumable(stored: Config, config: Config, folder: Path) -> None:
    for key, before, after in differences(stored.model_dump(), config.model_dump()):
        if not may_change(key) and not (key in CODE_KEYS and before and after and _has_moved(before, after)):
            raise InputError(
                f'the run in {folder} has "{key}: {before!s:.80}", and cannot resume with {after!s:.80}; '
                "to go on as it was, name that folder as the config"
            )


def may_change(key: str) -> bool:
    return is_under(key, CHANGEABLE)


def _has_moved(before: str, after: str) -> bool:
    """Whether it is the same code: its file seen from another folder, or a notebook's class that now has a file."""
    old, new = UserCode.of(before), UserCode.of(after)
    if old.file and new.file and old.file.name != new.file.name:
        return False
    return old.name.rpartition(".")[2] == new.name.rpartition(".")[2]


def _steps_trained(run: Path) -> int:
    if (learners := learners_of(run)) != [run]:
        return min(map(_steps_trained, learners))
    if checkpoints := checkpoint_agents(run):
        return checkpoints[-1][0]
    return load_agent(run / AGENT_FILE).steps if (run / AGENT_FILE).is_file() else 0


def _barely_begun(folder: Path) -> bool:
    """Whether a run was killed there before it could store its config."""
    entries = itertools.islice(folder.glob("**/*"), 10)
    return folder.is_dir() and all(
        path.name in (CHECKPOINTS, ".lock") or path.suffix == PARTIAL_SUFFIX for path in entries
    )


class FolderTaken(InputError):
    """Another process got there first."""


@contextlib.contextmanager
def lock_run_folder(plan: RunPlan) -> Iterator[None]:
    """Hold the run's folder.

    A new run's config is stored at once, so that it can be resumed however early it is killed. If the run is
    refused before training begins, its folder is removed again; after that, nothing is.
    """
    folder = plan.folder
    try:
        (folder / CHECKPOINTS).mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / CHECKPOINTS / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise FolderTaken(f"another process is training in {folder}") from error
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from error
    with held:
        if plan.is_new and (folder / CONFIG_FILE).exists():
            raise FolderTaken(f"another run has taken {folder}; choose another {option('out')}")
        try:
            if plan.is_new:
                plan.write()
            yield
        except InputError:
            if plan.is_new and not plan.has_begun:
                remove_run(plan)
            raise


def remove_run(plan: RunPlan) -> None:
    """Remove a run that has not begun, with the folders that were made for it."""
    for name in CHECKPOINTS, SOURCES, "learner-1", "learner-2":
        shutil.rmtree(plan.folder / name, ignore_errors=True)
    with contextlib.suppress(OSError):
        for name in GAME_FILE, CONFIG_FILE:
            (plan.folder / name).unlink(missing_ok=True)
        for folder in plan.new_folders:
            folder.rmdir()
