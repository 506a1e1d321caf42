"""Folders of seeds. The runs of one make a single row of a table, whose intervals are over them."""

import math
import numbers
import os
import re
import statistics
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from throwdown.support.errors import InputError, unknown
from throwdown.tournament.results.statistics import Estimate, Figures, mean_interval

_RUN = re.compile(
    r"(?P<folder>(?:.*/)?)seed-(?P<seed>\d+)(?P<rest>(?:/learner-\d)?(?:@\d+)?(?::.*| \(\d+\))?)", re.DOTALL
)


class Seed(str):
    """The name, `FOLDER/seed-N`, of a run that was entered with its folder. One that was named alone stays apart."""


def training_seed(name: str) -> str:
    """The N of `FOLDER/seed-N`, or nothing."""
    return found["seed"] if (found := _RUN.fullmatch(name)) else ""


def by_folder(names: Iterable[str]) -> dict[str, list[str]]:
    """The names, with the runs of each folder of seeds together under its name. A lone run keeps its own."""
    names = list(names)
    taken, folders = set(names), dict[str, list[str]]()
    for name in names:
        folders.setdefault(name if _folder_of(name) in taken else _folder_of(name), []).append(name)
    return {folder if len(runs) > 1 else runs[0]: runs for folder, runs in folders.items()}


def runs_named(name: object, names: Collection[str], what: str = "player") -> list[str]:
    """The one of `names` that this stands for, in any letter case, or the runs of the folder of seeds that it names."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"give each {what} by its name in the results, not as {type(name).__name__}")
    text = os.fspath(name)
    spellings: list[Callable[[str], str]] = [str, _in_full, lambda each: _in_full(each).lower()]
    for spelt in spellings:
        if len(alone := [each for each in names if spelt(each) == spelt(text)]) == 1:
            return alone
        if not alone and (runs := [each for each in names if spelt(_folder_of(each)) == spelt(text)]):
            return runs
    raise unknown(what, text, [*by_folder(names), *names], "in these results")


def merged(records: Sequence[Figures], added: Collection[str] = ()) -> list[Figures]:
    """One record for each folder of seeds, and one for each other player. Figures in `added` are sums, not means."""
    by_name = {record["player"]: record for record in records}
    folders = by_folder(by_name)
    if len(folders) == len(records):
        return list(records)
    return [
        {key: over_seeds([by_name[run][key] for run in runs], key in added) for key in records[0]}
        | {"player": folder, "runs": len(runs)}
        for folder, runs in folders.items()
    ]


def with_folders(records: Sequence[dict[str, Any]], folders: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """JSON has a record a run. Each run of a folder of seeds gains that folder's record, as `over_seeds`."""
    by_name = {folder["player"]: folder for folder in folders}
    shared = {
        run: {"over_seeds": by_name[folder]}
        for folder, runs in by_folder(record["player"] for record in records).items()
        for run in runs
        if len(runs) > 1 and folder in by_name
    }
    return [record | shared.get(record["player"], {}) for record in records]


def over_seeds(values: Sequence[Any], added: bool = False) -> Any:
    """One figure from each run's. A lone run keeps its interval over matches; what is no number must be shared."""
    if len(values) == 1:
        return values[0]
    if any(value is None for value in values):
        return None
    if isinstance(values[0], Estimate):
        return mean_interval([value.value for value in values])
    if added:
        return math.fsum(values)
    if all(value == values[0] for value in values):
        return values[0]
    is_number = isinstance(values[0], numbers.Real) and not isinstance(values[0], bool)
    return float(statistics.mean(values)) if is_number else None


def _in_full(name: str) -> str:
    """One spelling for `runs/x@32,000`, `./runs/x@32000` and `~/runs/x@32000`."""
    name = re.sub(r"@[\d,_]+", lambda steps: re.sub("[,_]", "", steps[0]), name)
    return os.path.abspath(os.path.expanduser(name))  # noqa: PTH100, PTH111


def _folder_of(name: str) -> str:
    found = isinstance(name, Seed) and _RUN.fullmatch(name)
    return f"{found['folder'][:-1] or '.'}{found['rest']}" if found else name
