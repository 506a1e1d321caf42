"""`throwdown ratings`."""

from pathlib import Path
from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.analysis_options import Matches, refuse_playing_options, stored_folder
from throwdown.cli.printing import note, print_json, print_table, progress_bar, safe, say
from throwdown.game.rules import parse_rules
from throwdown.support.errors import InputError
from throwdown.tournament import Estimate, play_tournament
from throwdown.tournament.analysis import NashAverages, Results, elo_ratings, load_results, nash_averaging
from throwdown.tournament.analysis.table_file import read_cross_table
from throwdown.tournament.round_robin import DEFAULT_MATCHES


@options.with_groups
def command(
    context: typer.Context,
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="A folder of results, a cross-table as CSV, or players to play."),
    ],
    matches: Matches = DEFAULT_MATCHES,
    rules: options.RulesSpec = "classic",
    rounds: options.Rounds = None,
    out: options.Out = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
    *,
    isolation: options.Isolation,
) -> None:
    """Rate a population: by Elo, with 95% intervals, and by Nash averaging, which duplicates cannot sway."""
    if len(sources) == 1 and Path(sources[0]).suffix.lower() in (".csv", ".tsv"):
        refuse_playing_options(context)
        _print_ratings({}, nash_averaging(read_cross_table(Path(sources[0]))), None, as_json)
        return
    if folder := stored_folder(sources):
        refuse_playing_options(context)
        results, seed = load_results(folder), None
    else:
        with progress_bar("Matches") as progress:
            tournament = play_tournament(
                sources,
                parse_rules(rules).with_rounds(rounds),
                matches=matches,
                seed=seed,
                out=out,
                workers=options.worker_count(workers),
                ray=ray,
                options=isolation.load_options(),
                progress=progress,
            )
        results, seed = load_results(tournament), tournament.settings.seed
    try:
        nash = nash_averaging(results)
    except InputError as error:
        note(str(error))
        nash = NashAverages({}, {})
    _print_ratings(elo_ratings(results), nash, results, as_json)
    if seed is not None:
        note(f"Seed {seed}")


def _print_ratings(elo: dict[str, Estimate], nash: NashAverages, results: Results | None, as_json: bool) -> None:
    names = list({**elo, **nash.ratings, **nash.weights})
    if as_json:
        print_json(
            [
                {"player": name}
                | (elo[name].to_json("elo") if elo else {"elo": None, "elo_ci95": None})
                | {"nash_average": nash.ratings.get(name), "nash_weight": nash.weights.get(name)}
                for name in names
            ]
        )
        return
    columns = {
        "Elo": {name: f"{rating:.0f}" for name, rating in elo.items()},
        "Nash\naverage": {name: f"{rating:+z.1f}" for name, rating in nash.ratings.items()},
        "Share of\nthe mix": {name: f"{weight:.1%}" for name, weight in nash.weights.items() if weight},
    }
    shown = {heading: cells for heading, cells in columns.items() if cells}
    print_table(["Player", *shown], ([name, *(cells.get(name, "") for cells in shown.values())] for name in names))
    say()
    if results:
        say(safe(f"Rules {results.rules.spec}. Elo counts matches won; ± is a 95% interval."))
    if nash.ratings:
        say("The Nash average is the net a match against the hardest mix of these opponents.")
