"""A sweep: one config trained with every combination of some values, each with the same seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from throwdown.roster import Players
from throwdown.training.config.loading import ConfigLike
from throwdown.training.config.overrides import Overrides
from throwdown.training.run.training import train_runs
from throwdown.training.sweep.scores import SweepResults, score_sweep


def train_sweep(
    config: ConfigLike,
    values: Mapping[str, Sequence[Any]] | None = None,
    seeds: Sequence[int] | None = None,
    out: str | Path | None = None,
    *,
    overrides: Overrides = (),
    resume: bool = False,
    against: Players | None = None,
    workers: int = 1,
    ray: str | None = None,
) -> SweepResults:
    """Train and score each combination of some config values, with each seed.

    Args:
        config: As for `train`. To resume, it may be the sweep's folder.
        values: Each key's values, such as `{"network.hidden": [16, 32]}`. Classes and functions may be among them.
        seeds: By default, the config's one seed.
        out: The folder. By default, a new one under `runs/`.
        overrides: Changes to the config for every run, as for `train`.
        resume: Train only what is missing. `values` and `seeds` add to those that the folder has.
        against: The opponents to score against. By default, the config's `evaluation.against`.
        workers: How many cores to use. Runs train side by side.
        ray: The address of a Ray cluster, on which to train and score.
    """
    trained = train_runs(config, values or {}, out, overrides, None, seeds, resume, against, workers, ray)
    return score_sweep(trained, against, workers, ray)
