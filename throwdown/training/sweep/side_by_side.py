"""Training several runs at once, here or on a Ray cluster."""

import functools
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from throwdown.agents.run_folder import AGENT_FILE, checkpoint_agents
from throwdown.parallel import ordered_map
from throwdown.parallel.cluster import RayPool
from throwdown.support.errors import InputError
from throwdown.support.files import write_whole
from throwdown.training.league.opponent_pool import OpponentPool
from throwdown.training.run.plan import RunPlan, lock_run_folder
from throwdown.training.run.single_run import latest_agent, train_run

Run = tuple[RunPlan, OpponentPool]
Files = dict[str, bytes]
Outcome = tuple[Path, InputError | None]


def look_up_players(seeds: Sequence[RunPlan]) -> list[Run]:
    """Those of one config's runs that have not finished, each with the players that it names."""
    if not (plans := [plan for plan in seeds if not plan.is_finished]):
        return []
    least_trained = min(plans, key=lambda plan: len(checkpoint_agents(plan.folder)))
    pool = OpponentPool.of(least_trained.config, latest_agent(least_trained))
    return [(plan, pool) for plan in plans]


def train_side_by_side(runs: Sequence[Run], workers: int, ray: str | None) -> Iterator[Outcome]:
    """Train runs whose configs are stored. As each ends, in order, give its folder and why it failed, if it did."""
    runs = [(replace(plan, is_new=False), pool) for plan, pool in runs]
    if runs and ray is None:
        yield from ordered_map(functools.partial(_train_here, max(1, workers // len(runs))), runs, workers)
    elif runs and ray is not None:
        yield from _train_on_ray(runs, ray)


def _train_here(workers: int, run: Run) -> Outcome:
    plan, pool = run
    try:
        train_run(plan, pool, workers)
    except InputError as error:
        return plan.folder, error
    return plan.folder, None


def _train_on_ray(runs: Sequence[Run], address: str) -> Iterator[Outcome]:
    with closing(RayPool(_train_elsewhere, address)) as cluster:
        futures, sent = [], {plan.folder: _read_files(plan.folder) for plan, _ in runs}
        for plan, pool in runs:
            needs_gpu = plan.config.device.startswith("cuda") or (plan.config.device == "auto" and cluster.has_gpus())
            futures.append(cluster.submit((plan, pool.portable(), sent[plan.folder]), needs_gpu))
        for (plan, _), future in zip(runs, futures, strict=True):
            files, error = future.result()
            with lock_run_folder(plan):
                (plan.folder / AGENT_FILE).unlink(missing_ok=True)
                _write_files(plan.folder, files)
                for outdated in sent[plan.folder].keys() - files.keys():
                    (plan.folder / outdated).unlink(missing_ok=True)
            yield plan.folder, error


def _train_elsewhere(task: tuple[RunPlan, OpponentPool, Files]) -> tuple[Files, InputError | None]:
    plan, pool, files = task
    with tempfile.TemporaryDirectory() as scratch:
        _write_files(Path(scratch), files)
        _, error = _train_here(1, (replace(plan, folder=Path(scratch)), pool))
        return _read_files(Path(scratch)), error


def _read_files(folder: Path) -> Files:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("**/[!.]*") if path.is_file()}


def _write_files(folder: Path, files: Files) -> None:
    # An agent file marks its checkpoint, or the run, as complete, so those go last.
    for name in sorted(files, key=lambda name: (name.endswith(AGENT_FILE), -len(name))):
        write_whole(folder / name, files[name])
