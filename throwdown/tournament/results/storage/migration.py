"""Folders of format versions 1 and 2, whose settings name neither the participants nor the ranking."""

import contextlib
import itertools
import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from throwdown.game.rules import stored_rules
from throwdown.tournament.results.storage.log import Log
from throwdown.tournament.results.storage.settings import (
    DAMAGE,
    RANKINGS,
    REPORT_FILE,
    RESULTS_FILE,
    Participant,
    Settings,
    read_settings,
)

_REPORTED_ENTRIES = re.compile(rb'"entries": \["(\w+)", "(\w+)"\]')

Lineup = dict[str, Participant]


def stored_settings(folder: Path) -> Settings | None:
    """A folder's settings, of any version. What older ones lack is taken from the folder's other files."""
    settings = read_settings(folder)
    if settings is None or settings.players:
        return settings
    is_tournament = settings.kind == "tournament"
    players, opponents = _in_log(folder, settings)
    if is_tournament:
        players = dict(sorted(players.items()))
        settings = replace(settings, ranking=settings.rules.ranking, players=tuple(players.values()))
    else:
        settings = replace(settings, players=tuple(players.values()), opponents=tuple(opponents.values()))
    # Only a finished run has this file.
    with contextlib.suppress(FileNotFoundError, *DAMAGE), (folder / RESULTS_FILE).open("rb") as file:
        if not is_tournament:
            return _with_evaluations(settings, json.load(file), players, opponents)
        # There may be millions of matches, so each is dropped as it is read.
        results = json.load(file, object_hook=lambda each: None if "draws" in each and "winner" in each else each)
        return _with_standings(settings, results, players)
    return settings


def _in_log(folder: Path, settings: Settings) -> tuple[Lineup, Lineup]:
    """The latest entry of each name in each seat. If one was changed back to an earlier, only the report says so."""
    log, players = Log(folder, settings.rules), Lineup()
    seats = players, players if settings.kind == "tournament" else Lineup()
    reported: set[tuple[str, ...]] = set()
    with contextlib.suppress(FileNotFoundError), (folder / REPORT_FILE).open("rb") as report:
        reported = {tuple(map(bytes.decode, found)) for text in report for found in _REPORTED_ENTRIES.findall(text)}
    for _, line, result in log.new_lines() if log.path.exists() else ():
        if not reported or tuple(line["entries"]) in reported:
            interpreters = line.get("interpreters", ["", ""])
            for seat, name in enumerate(result.players):
                seats[seat][name] = Participant(name, line["entries"][seat], interpreters[seat], is_seed=True)
    return seats


def _with_standings(settings: Settings, results: dict[str, Any], players: Lineup) -> Settings:
    authors = {standing["player"]: str(standing["author"]) for standing in results["standings"]}
    current = tuple(replace(player, author=authors[name]) for name, player in players.items() if name in authors)
    ranking = results["ranking"] if results["ranking"] in RANKINGS else settings.ranking
    return replace(settings, ranking=ranking, players=current)


def _with_evaluations(settings: Settings, results: list[Any], players: Lineup, opponents: Lineup) -> Settings:
    def player(evaluation: dict[str, Any]) -> Participant:
        met = tuple(name for name, score in evaluation["opponents"].items() if score["trained_against"])
        found = replace(players[evaluation["player"]], max_loss=evaluation.get("max_loss"), trained_against=met)
        # Only the rules' short form was kept, which for a game file is no more than its name.
        trained = evaluation.get("trained_rules")
        with contextlib.suppress(ValueError):
            same = trained == settings.rules.spec
            found = replace(found, trained_rules=settings.rules if same else trained and stored_rules(trained))
        return found

    def opponent(name: str, score: dict[str, Any]) -> Participant:
        weight, kind = float(score.get("weight", 1)), "" if score["fcc_pass"] is None else "zoo"
        return replace(opponents[name], format=kind, weight=weight, max_loss=score.get("max_loss"))

    against = tuple(itertools.starmap(opponent, results[0]["opponents"].items()))
    return replace(settings, players=tuple(map(player, results)), opponents=against)
