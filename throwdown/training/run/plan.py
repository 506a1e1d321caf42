"""Which config a run has, and which folder: a new one, or one to resume."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from throwdown.agents.run_folder import AGENT_FILE, CHECKPOINTS, CONFIG_FILE, checkpoint_agents
from throwdown.support.errors import InputError
from throwdown.support.files import PARTIAL_SUFFIX, read_text, require_empty_folder, write_whole
from throwdown.support.seeds import seed_or_random
from throwdown.training.config import Config
from throwdown.training.config_file import MAX_CONFIG_BYTES, config_text, flattened, load_config

RUNS = Path("runs")
CHANGEABLE = ("steps", "device", "checkpoint_every", "evaluation.")
"""The keys that a resumed run may change."""
_OVERRIDE_NOTE = "# --set "


@dataclass(frozen=True)
class RunPlan:
    config: Config
    folder: Path
    overrides: tuple[str, ...]
    is_new: bool

    def write(self) -> None:
        """Store the resolved config, headed by the overrides, so that a resume need not repeat them."""
        notes = "".join(f"{_OVERRIDE_NOTE}{' '.join(override.splitlines())}\n" for override in self.overrides)
        write_whole(self.folder / CONFIG_FILE, notes + config_text(self.config))
        checkpoints = checkpoint_agents(self.folder)
        if checkpoints and checkpoints[-1][0] < self.config.steps:
            # The budget has grown. The last checkpoint holds the same agent, and later ones will be better.
            (self.folder / AGENT_FILE).unlink(missing_ok=True)


def plan_run(
    source: str | Path | Config, out: str | Path | None, overrides: Sequence[str], seed: int | None, resume: bool
) -> RunPlan:
    """Touches no file. To resume, `source` may be the run's own folder."""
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
        return RunPlan(load_config(config, [f"seed={seed}"]), folder, tuple(overrides), is_new=True)

    stored, lines = load_config(stored_file), read_text(stored_file, MAX_CONFIG_BYTES).splitlines()
    earlier = [line.removeprefix(_OVERRIDE_NOTE) for line in lines if line.startswith(_OVERRIDE_NOTE)]
    earlier = [override for override in earlier if override not in overrides]
    given_seed = [] if seed is None else [f"seed={seed}"]
    config = load_config(source, [*earlier, f"seed={stored.seed}", *overrides, *given_seed])
    before, after = flattened(stored.model_dump()), flattened(config.model_dump())
    if key := next((key for key in before if before[key] != after[key] and not key.startswith(CHANGEABLE)), None):
        raise InputError(f'the run in {folder} has "{key}: {before[key]}", and cannot resume with {after[key]}')
    return RunPlan(config, folder, (*earlier, *overrides), is_new=False)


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


def _barely_begun(folder: Path) -> bool:
    """Whether a run was killed there before it could store its config."""
    entries = itertools.islice(folder.glob("**/*"), 10)
    return folder.is_dir() and all(
        path.name in (CHECKPOINTS, ".lock") or path.suffix == PARTIAL_SUFFIX for path in entries
    )
