"""The JSON, the CSV tables and the report that are written beside the stored matches."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from throwdown.support.files import write_whole
from throwdown.support.text import safe
from throwdown.tournament.evaluation.scorecard import Evaluation
from throwdown.tournament.report import evaluation_report, tournament_report
from throwdown.tournament.result import MatchResult, plain_number
from throwdown.tournament.series import Series
from throwdown.tournament.store import Store
from throwdown.tournament.tournament import Tournament

RESULTS_FILE, REPORT_FILE = "results.json", "report.html"

_FORMULA_STARTS = ("=", "+", "-", "@")
_MATCH_COLUMNS = (
    *("first", "second", "rounds", "first_score", "second_score", "first_wins", "second_wins", "draws"),
    *("winner", "first_forfeit", "second_forfeit"),
    *("first_invalid_moves", "second_invalid_moves", "first_sticks_as_water", "second_sticks_as_water", "seed"),
)


def write_tournament(tournament: Tournament, store: Store) -> None:
    folder, standings = store.folder, tournament.standings
    write_whole(folder / RESULTS_FILE, tournament.json_chunks())
    write_records(folder / "standings.csv", [standing.to_json() for standing in standings])
    names = [standing.player for standing in standings]
    cross_table = (
        [standing.player, *(standing.nets[name].value if name in standing.nets else None for name in names)]
        for standing in standings
    )
    _write_csv(folder / "cross_table.csv", ["player", *names], cross_table)
    _write_csv(folder / "matches.csv", _MATCH_COLUMNS, map(_match_row, tournament.matches()))
    write_whole(folder / REPORT_FILE, tournament_report(standings, tournament.ranking, tournament.series, store))


def write_evaluations(evaluations: Sequence[Evaluation], all_series: Sequence[Series], store: Store) -> None:
    folder = store.folder
    write_whole(
        folder / RESULTS_FILE,
        json.JSONEncoder(indent=2).iterencode([evaluation.to_json() for evaluation in evaluations]),
    )
    write_records(folder / "summary.csv", [evaluation.summary() for evaluation in evaluations])
    scores = [
        {"player": evaluation.player, "opponent": opponent, **score.to_json()}
        for evaluation in evaluations
        for opponent, score in evaluation.opponents.items()
    ]
    write_records(folder / "opponents.csv", scores)
    write_whole(folder / REPORT_FILE, evaluation_report(evaluations, all_series, store))


def _match_row(match: MatchResult) -> list[Any]:
    winner = None if match.winner is None else match.players[match.winner]
    score = map(plain_number, match.score)
    mishaps = *match.faults, *match.invalid_moves, *match.sticks_as_water
    return [*match.players, match.rounds, *score, *match.wins, match.draws, winner, *mishaps, match.seed]


def write_records(path: Path, records: Sequence[dict[str, Any]]) -> None:
    _write_csv(path, records[0], (record.values() for record in records))


def _write_csv(path: Path, headings: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    def lines() -> Iterator[str]:
        writer = csv.writer(_LineReturner())
        yield writer.writerow(map(_cell, headings))
        for row in rows:
            yield writer.writerow([_cell(cell) if isinstance(cell, str) else cell for cell in row])

    write_whole(path, lines())


def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return ("'" if text.lstrip().startswith(_FORMULA_STARTS) else "") + safe(text, lines=True)


class _LineReturner:
    """Makes a CSV writer return each line."""

    def write(self, line: str) -> str:
        return line
