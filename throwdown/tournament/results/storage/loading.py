"""Results from whatever holds them."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, option
from throwdown.tournament.results.evaluations import Evaluation, Evaluations, NotStored
from throwdown.tournament.results.results import Results
from throwdown.tournament.results.series import Series, plan_series
from throwdown.tournament.results.storage.log import Log
from throwdown.tournament.results.storage.migration import stored_settings
from throwdown.tournament.results.storage.settings import LOG_FILE, SETTINGS_FILE
from throwdown.tournament.results.tournament import Tournament

ResultsLike = Results | Evaluation | Sequence[Evaluation] | str | os.PathLike[str]
"""What `play_tournament` or `evaluate` returned, or the folder that it wrote."""


def load_results(source: ResultsLike) -> Results:
    """The results in a folder, as `play_tournament` or `evaluate` returned them; or one or more evaluations as results.

    Args:
        source: The `out` folder of a tournament or an evaluation, even one still being played; or evaluations.
    """
    if isinstance(source, str | os.PathLike):
        return _read_folder(Path(source).expanduser())
    if isinstance(source, Results) and not isinstance(source, Sequence):
        return source
    evaluations: list[Any] = list(source) if isinstance(source, Sequence) else [source]
    if not evaluations or not all(isinstance(each, Evaluation) and each.row for each in evaluations):
        raise InputError("expected a tournament, a list of evaluations, or a folder of results")
    if len({each.player for each in evaluations}) < len(evaluations):
        raise InputError('two of these evaluations are of one name; name the players, as in {"new": ..., "old": ...}')
    for each in evaluations:
        require_same_rules(evaluations[0].rules, each.rules)
    return Evaluations(evaluations)


def holds_results(folder: Path) -> bool:
    return (folder / SETTINGS_FILE).is_file() and (folder / LOG_FILE).is_file()


def require_same_rules(first: Rules, second: Rules) -> None:
    if replace(first, name=second.name) != second:
        raise InputError(f"these were played under different rules: {first.spec} and {second.spec}")


def _read_folder(folder: Path) -> Results:
    if not holds_results(folder) or (settings := stored_settings(folder)) is None:
        raise InputError(f"{folder} holds no results; give the {option('out')} folder of a tournament or an evaluation")
    log = Log(folder, settings.rules)
    all_series = plan_series(settings, log)
    for _ in log.fill(all_series):
        pass
    # A player's matches against itself count in no standing.
    counted = [each for each in all_series if settings.kind == "evaluation" or each.names[0] != each.names[1]]
    missing, due = sum(len(series.missing()) for series in counted), sum(map(len, counted))
    results: Results
    if settings.kind == "tournament":
        results = Tournament.of(replace(settings, ranking=settings.ranking or settings.rules.ranking), all_series)
    else:
        results = Evaluations.of(settings, all_series, _require_stored)
    if not results.pairings:
        raise InputError(f"{folder} holds no finished match")
    if missing:
        logging.getLogger("throwdown").warning(f"{folder} is unfinished: it has {due - missing:,} of {due:,} matches.")
    return results


def _require_stored(all_series: Sequence[Series]) -> None:
    if any(len(series.missing()) for series in all_series):
        raise NotStored
