"""Which config a run has, and which folder: a new one, or one to resume."""

import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from throwdown.agents.run_folder import AGENT_FILE, CHECKPOINTS, CONFIG_FILE, checkpoint_agents
from throwdown.support.errors import InputError
from throwdown.support.files import PARTIAL_SUFFIX, require_empty_folder, write_whole
from throwdown.support.seeds import seed_or_random
from throwdown.training.config import Config
from throwdown.training.config_file import (
    checked_config,
    config_text,
    flattened,
    is_bundled,
    load_config,
    load_run_config,
    missing_file,
    overridden_keys,
    read_values,
    set_value,
    with_overrides,
)
from throwdown.training.run.stored_code import store_code, with_code_read
from throwdown.training.user_code import CODE_KEYS

RUNS = Path("runs")
CHANGEABLE = ("steps", "device", "checkpoint_every", "evaluation", "league.python")
"""The keys that a resumed run may change."""


@dataclass(frozen=True)
class RunPlan:
    config: Config
    folder: Path
    overridden: tuple[str, ...]
    """The keys that `--set` changed. They keep their values on a resume, which so need not repeat them."""
    is_new: bool

    def write(self) -> None:
        """Store the resolved config, and the user's files that it names."""
        store_code(self.config, self.folder)
        write_whole(self.folder / CONFIG_FILE, config_text(self.config, list(dict.fromkeys(self.overridden))))
        checkpoints = checkpoint_agents(self.folder)
        if checkpoints and checkpoints[-1][0] < self.config.steps:
            # The budget has grown. The last checkpoint holds the same agent, and later ones will be better.
            (self.folder / AGENT_FILE).unlink(missing_ok=True)


def plan_run(
    source: str | Path | Config, out: str | Path | None, overrides: Sequence[str], seed: int | None, resume: bool
) -> RunPlan:
    """Work out a run's config and folder, and write nothing. To resume, `source` may be the run's own folder."""
    if not isinstance(source, Config) and (Path(source) / CONFIG_FILE).is_file():
        if not resume:
            raise InputError(f"{source} is a run; add --resume, or name its {CONFIG_FILE} to train it anew")
        source, out = Path(source) / CONFIG_FILE, out or source
    folder = run_folder(source, out, resume)
    stored_file = folder / CONFIG_FILE
    if not (resume and stored_file.is_file()):
        if resume and (seeds := ",".join(path.parent.name.removeprefix("seed-") for path in seed_configs(folder))):
            raise InputError(f"{folder} holds a run for each of several seeds; add --seeds {seeds}")
        config = load_config(source, overrides)
        if (out is not None or resume) and not _barely_begun(folder):
            require_empty_folder(folder, "choose another --out" + ", or add --resume" * stored_file.is_file())
        seed = seed_or_random(config.seed if seed is None else seed)
        config = with_code_read(load_config(config, [f"seed={seed}"]), folder)
        return RunPlan(config, folder, tuple(overridden_keys(overrides)), is_new=True)

    stored, earlier = load_run_config(stored_file)
    given_seed = [] if seed is None else [f"seed={seed}"]
    # A bundled config may have been retuned since the run began.
    source = stored_file if is_bundled(source) else source
    config = _resumed_config(source, stored, ["seed", *earlier], [*overrides, *given_seed])
    for key, before, after in _differences(stored.model_dump(), config.model_dump()):
        if not _may_change(key, before, after):
            raise InputError(
                f'the run in {folder} has "{key}: {before!s:.80}", and cannot resume with {after!s:.80}; '
                "to go on as it was, name that folder as the config"
            )
    return RunPlan(with_code_read(config, folder), folder, (*earlier, *overridden_keys(overrides)), is_new=False)


def run_folder(source: str | Path | Config, out: str | Path | None, resume: bool) -> Path:
    """`out`; or under runs/, the config's next numbered folder, or to resume, its latest."""
    if out is not None:
        return Path(out)
    if resume and not isinstance(source, Config) and seed_configs(Path(source)):
        return Path(source)
    name = "run" if isinstance(source, Config) else Path(source).stem.lower()
    found = (re.fullmatch(rf"{re.escape(name)}-(\d+)", path.name) for path in RUNS.glob("*"))
    latest = max((int(match[1]) for match in found if match), default=0)
    if resume and not latest:
        raise InputError(f'there is no run of "{name}" under {RUNS}/ to resume; name its folder with --out')
    return RUNS / f"{name}-{latest + (not resume)}"


def seed_configs(folder: Path) -> list[Path]:
    """The configs of the runs that `--seeds` has begun in a folder."""
    return sorted(folder.glob(f"seed-*/{CONFIG_FILE}"))


def _resumed_config(source: str | Path | Config, stored: Config, kept: list[str], overrides: list[str]) -> Config:
    """The source, with the stored values of the kept keys, and then the overrides."""
    in_source, values = read_values(source), read_values(source)
    for key, value in flattened(stored.model_dump()).items():
        if any(_is_under(key, section) for section in kept):
            set_value(values, key.split("."), value)
    values = with_overrides(values, overrides)
    if isinstance(stored.rules, dict) and (game_file := missing_file(values.get("rules"))):
        logging.getLogger("throwdown").info(f"There is no {game_file}, so the run goes on with the game it stored.")
        values["rules"] = stored.rules
    return checked_config(values, source, in_source)


def _differences(before: Any, after: Any, key: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each dotted key whose value differs, with its two values."""
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from _differences(before.get(name, "none"), after.get(name, "none"), f"{key}.{name}".lstrip("."))
    elif before != after:
        yield key, before, after


def _may_change(key: str, before: Any, after: Any) -> bool:
    if key in CODE_KEYS and before and after:
        # The same file, seen from another working folder, or moved.
        return Path(before).name == Path(after).name
    return any(_is_under(key, section) for section in CHANGEABLE)


def _is_under(key: str, section: str) -> bool:
    return f"{key}.".startswith(f"{section}.")


def _barely_begun(folder: Path) -> bool:
    """Whether a run was killed there before it could store its config."""
    entries = itertools.islice(folder.glob("**/*"), 10)
    return folder.is_dir() and all(
        path.name in (CHECKPOINTS, ".lock") or path.suffix == PARTIAL_SUFFIX for path in entries
    )
