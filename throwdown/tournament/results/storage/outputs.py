"""The JSON, the CSV tables and the report that are written beside the stored matches."""

import json

from throwdown.support.files import write_whole
from throwdown.support.tables import write_csv, write_records
from throwdown.tournament.results.evaluations import Evaluations
from throwdown.tournament.results.report import evaluation_report, tournament_report
from throwdown.tournament.results.results import MATCH_COLUMNS
from throwdown.tournament.results.storage.settings import REPORT_FILE, RESULTS_FILE
from throwdown.tournament.results.storage.store import Store
from throwdown.tournament.results.tournament import Tournament


def write_tournament(tournament: Tournament, store: Store) -> None:
    folder, table = store.folder, tournament.mean_utilities(each_seed=True)
    write_whole(folder / RESULTS_FILE, tournament.json_chunks())
    write_records(folder / "standings.csv", [standing.to_json() for standing in tournament.standings])
    rows = ([player, *map(row.get, table)] for player, row in table.items())
    write_csv(folder / "cross_table.csv", ["player", *table], rows)
    write_csv(folder / "matches.csv", MATCH_COLUMNS, tournament.match_rows())
    write_whole(folder / REPORT_FILE, tournament_report(tournament, store))


def write_evaluations(evaluations: Evaluations, store: Store) -> None:
    folder = store.folder
    write_whole(folder / RESULTS_FILE, json.JSONEncoder(indent=2).iterencode(evaluations.to_json()))
    write_records(folder / "summary.csv", [evaluation.summary() for evaluation in evaluations])
    scores = [
        {"player": evaluation.player, "opponent": opponent, **score.to_json()}
        for evaluation in evaluations
        for opponent, score in evaluation.opponents.items()
    ]
    write_records(folder / "opponents.csv", scores)
    write_whole(folder / REPORT_FILE, evaluation_report(evaluations, store))
