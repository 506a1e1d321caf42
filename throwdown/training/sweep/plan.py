"""Which runs a sweep has, new or resumed. A folder of seeds is a sweep with no axes, and needs no file of its own."""

import contextlib
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from throwdown.agents.run_folder import CONFIG_FILE, SWEEP_FILE
from throwdown.support.errors import InputError, option
from throwdown.support.files import read_bytes, require_empty_folder, write_whole
from throwdown.support.seeds import seed_or_random
from throwdown.training.config.loading import ConfigLike, load_config
from throwdown.training.config.overrides import (
    Overrides,
    key_of,
    listed,
    overridden_keys,
    override_text,
    plain_dotted_key,
    plain_value,
)
from throwdown.training.config.schema import Config
from throwdown.training.run.plan import (
    RunPlan,
    holds_runs,
    lock_run_folder,
    may_change,
    named_folder,
    plan_run,
    remove_run,
    require_resumable,
    run_folder,
    seeds_in,
)
from throwdown.training.sweep.axes import Axes, Grid, Setting, folder_name, grown
from throwdown.training.user_code.reference import CODE_KEYS
from throwdown.training.user_code.stored import SOURCES, changed_code

MAX_SEEDS = 100
MAX_SWEEP_BYTES = 1_000_000


class StoredSweep(BaseModel):
    format: Literal["throwdown-sweep"] = "throwdown-sweep"
    version: Literal[1] = 1
    axes: Axes
    seeds: list[int]
    overrides: list[str]
    config: Config
    """The first run's, for a resume that finds no run's own."""

    @classmethod
    def read(cls, folder: Path) -> "StoredSweep | None":
        if not (path := folder / SWEEP_FILE).is_file():
            return None
        try:
            return cls.model_validate_json(read_bytes(path, MAX_SWEEP_BYTES))
        except ValidationError as error:
            raise InputError(f"{path} is damaged, or was written by a newer Throwdown") from error


@dataclass(frozen=True)
class Combination:
    values: Setting
    plans: list[RunPlan]
    """One a seed."""

    @property
    def config(self) -> Config:
        return self.plans[0].config


@dataclass(frozen=True)
class SweepPlan:
    folder: Path
    combinations: list[Combination]
    overrides: list[str] = field(default_factory=list)
    earlier: StoredSweep | None = None
    failures: Mapping[Path, InputError] = field(default_factory=dict)
    """The runs that failed, which are in no combination."""

    @property
    def plans(self) -> list[RunPlan]:
        return [plan for combination in self.combinations for plan in combination.plans]

    @property
    def seeds(self) -> list[int]:
        return [plan.config.seed or 0 for plan in self.combinations[0].plans]

    def write(self) -> None:
        """Give every run its folder now, so that a resume needs none of the files that their configs were read from."""
        if keys := self.combinations[0].values:
            axes = {key: list(dict.fromkeys(each.values[key] for each in self.combinations)) for key in keys}
            self._store(StoredSweep(axes=axes, seeds=self.seeds, overrides=self.overrides, config=self.plans[0].config))
        for plan in self.plans:
            if plan.is_new:
                with lock_run_folder(plan):
                    pass

    def require_same_code(self) -> None:
        """Runs are ranked side by side, so an edit may reach all of them at the same step, or none."""
        begun = [plan for plan in self.plans if plan.has_begun]
        if all(plan.is_finished for plan in self.plans):
            return
        if len({plan.steps_trained for plan in self.plans}) > 1 or any(plan.is_finished for plan in self.plans):
            for plan in begun:
                if changed := changed_code(plan.config, plan.folder):
                    raise InputError(
                        f"{changed[0]} has changed since {plan.folder} trained, so no other run could be compared "
                        f"with it; put it back as it was, which {plan.folder / SOURCES} shows, or start in a new folder"
                    )

    def take_back(self, failed: Sequence[Path]) -> None:
        """After errors: remove all that was added if none of it has begun, or else each new value that was refused."""
        new, logger = [plan for plan in self.plans if plan.is_new], logging.getLogger("throwdown")
        if not any(plan.has_begun for plan in new):
            self._store(self.earlier)
            for plan in reversed(new):
                remove_run(plan)
        elif stored := StoredSweep.read(self.folder):
            tried = [each.values for each in self.combinations if any(p.has_begun or not p.is_new for p in each.plans)]
            refused = [each.values for each in self.combinations if any(p.folder in failed for p in each.plans)]
            for key, text in dict.fromkeys(item for values in refused for item in values.items()):
                if all(each[key] != text for each in tried):
                    stored.axes[key].remove(text)
                    self._store(stored)
                    for plan in (plan for each in self.combinations if each.values[key] == text for plan in each.plans):
                        remove_run(plan)
                    logger.info(f"{key}={text} is out of the sweep. A resume may add it again.")

    def without(self, failures: Mapping[Path, InputError]) -> "SweepPlan":
        kept = [
            Combination(each.values, plans)
            for each in self.combinations
            if (plans := [plan for plan in each.plans if plan.folder not in failures])
        ]
        return replace(self, combinations=kept, failures=failures)

    def _store(self, stored: StoredSweep | None) -> None:
        if stored:
            write_whole(self.folder / SWEEP_FILE, stored.model_dump_json(indent=2) + "\n")
        else:
            with contextlib.suppress(OSError):
                (self.folder / SWEEP_FILE).unlink()


def holds_several_runs(source: ConfigLike, out: str | Path | None, resume: bool) -> bool:
    """Whether the folder that was named as the config, or that a resume would go on in, has seeds or a sweep."""
    own = named_folder(source)
    return bool(own and holds_runs(own)) or (resume and holds_runs(run_folder(source, out, resume)))


def plan_sweep(
    source: ConfigLike,
    values: Mapping[str, Sequence[Any]],
    seeds: Sequence[int] | None,
    out: str | Path | None,
    overrides: Overrides,
    resume: bool,
) -> SweepPlan:
    """Work out every run's config and folder, and write nothing. A resume keeps the earlier values and seeds."""
    folder, overrides = _sweep_folder(source, out, resume, bool(values)), listed(overrides)
    earlier = StoredSweep.read(folder)
    grid = Grid.of(values, earlier.axes if earlier else {})
    if both := grid.axes.keys() & {plain_dotted_key(key_of(override)) for override in overrides}:
        raise InputError(f'"{min(both)}" is both set and swept')
    seeds = _all_seeds(earlier.seeds if earlier else seeds_in(folder), seeds)
    combinations = grid.combinations(len(seeds) or 1)
    seeds = seeds or [seed_or_random(load_config(source, overrides + grid.overrides(combinations[0])).seed)]
    # A change that an earlier resume made may not have reached every run.
    kept = [text for text in (earlier.overrides if earlier else []) if text not in overrides]
    changes = [*(text for text in kept if may_change(plain_dotted_key(key_of(text)))), *overrides]

    runs = {folder / folder_name(each) / f"seed-{seed}": (each, seed) for each in combinations for seed in seeds}
    plans = {}
    for run, (each, seed) in runs.items():
        if (run / CONFIG_FILE).is_file():
            # A run holds its game, so a game file matters only if it is named again.
            again = {key: text for key, text in each.items() if key != "rules" or (key, text) in grid.given}
            own_source = run if named_folder(source) else source
            plans[run] = plan_run(own_source, run, changes + grid.overrides(again), seed, resume=True)
    models = [(runs[run][0], plan) for run, plan in plans.items()]
    if earlier and not models:
        config = load_config(earlier.config, changes)
        require_resumable(load_config(earlier.config), config, folder)
        first = {key: texts[0] for key, texts in earlier.axes.items()}
        models = [(first, RunPlan(config, folder, (*overridden_keys(kept + overrides), *first)))]
    for run, (each, seed) in runs.items():
        if run not in plans and models:
            plans[run] = _plan_like(models, grid, each, seed, run)
        elif run not in plans:
            plans[run] = plan_run(source, run, overrides + grid.overrides(each), seed, resume=False)
    rows = [Combination(each, [plans[run] for run in runs if runs[run][0] is each]) for each in combinations]
    return SweepPlan(folder, rows, [*kept, *map(override_text, overrides)], earlier)


def _plan_like(models: list[tuple[Setting, RunPlan]], grid: Grid, values: Setting, seed: int, run: Path) -> RunPlan:
    """A run that a resume adds. It starts from the config of the run most like it, whose files may have moved."""
    shared, model = max(((values.items() & theirs.items(), plan) for theirs, plan in models), key=lambda of: len(of[0]))
    differences = {key: text for key, text in values.items() if (key, text) not in shared}
    config = load_config(model.config, [*grid.overrides(differences), ("seed", seed)])
    copies = None if differences.keys() & CODE_KEYS else model.folder / SOURCES
    return RunPlan.new(config, run, model.overridden, copies)


def _sweep_folder(source: ConfigLike, out: str | Path | None, resume: bool, has_axes: bool) -> Path:
    own = named_folder(source)
    if own and holds_runs(own) and (not resume or Path(out or own).resolve() != own.resolve()):
        raise InputError(
            f"{source} holds several runs; to go on with them, add {option('resume', True)} and no {option('out')}"
        )
    folder = run_folder(source, out, resume)
    if not resume:
        require_empty_folder(folder, f"choose another {option('out')}, or add {option('resume', True)}")
    elif not (folder / SWEEP_FILE).is_file() and (has_axes or (folder / CONFIG_FILE).is_file()):
        require_empty_folder(folder, f"it holds no {'sweep' if has_axes else 'seeds'} to resume")
    return folder


def _all_seeds(earlier: list[int], given: Sequence[int] | None) -> list[int]:
    if given is None:
        return earlier
    seeds = plain_value(given)
    if not isinstance(seeds, list) or not all(type(seed) is int and 0 <= seed < 2**63 for seed in seeds):
        raise InputError(f"seeds should be a list of whole numbers, as in [1, 2, 3], not {str(given)[:60]}")
    if not 0 < len(set(seeds)) == len(seeds) or len(seeds := grown(earlier, seeds)) > MAX_SEEDS:
        raise InputError(f"give from 1 to {MAX_SEEDS} seeds, each once")
    return seeds
