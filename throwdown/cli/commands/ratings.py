"""`throwdown ratings`."""

from pathlib import Path
from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.contest_options import Contest, refuse_playing_options, require_new_chart_file, stored_results
from throwdown.cli.printing import note, print_json, print_table, safe, say
from throwdown.support.errors import InputError
from throwdown.tournament import play_tournament
from throwdown.tournament.results.measures.cross_table import read_cross_table
from throwdown.tournament.results.measures.ratings import Ratings
from throwdown.tournament.results.measures.replicator import folder_shares
from throwdown.tournament.results.seed_folders import with_folders
from throwdown.tournament.results.statistics import as_json
from throwdown.tournament.results.tables import ratings_table


@options.with_groups
def command(
    context: typer.Context,
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="A folder of results, a cross-table as CSV, or players to play."),
    ],
    *,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the population over the generations: SVG, PNG or PDF.")
    ] = None,
    wants_json: options.Json = False,
    contest: Contest,
) -> None:
    """Rate a population: by Elo, by Nash averaging, and by who survives as it evolves."""
    require_new_chart_file(plot)
    if len(sources) == 1 and Path(sources[0]).suffix.lower() in (".csv", ".tsv"):
        refuse_playing_options(context)
        results, ratings = None, Ratings.of_table(read_cross_table(Path(sources[0])))
    else:
        if not (results := stored_results(context, sources)):
            results = contest.play(play_tournament, sources)
            note(f"Seed {results.settings.seed}")
        ratings = results.rated()
    for omission in ratings.omissions:
        note(omission)
    if plot:
        _plot(ratings, plot)
    if wants_json:
        print_json(with_folders(list(map(as_json, ratings.figures(each_seed=True))), map(as_json, ratings.figures())))
        return
    print_table(*ratings_table(ratings.figures()))
    say()
    if results:
        aim = "" if ratings.zero_sum else ", which is not the aim of this game"
        say(safe(f"Rules {results.rules.spec}. Elo counts matches won{aim}; ± is a 95% interval."))
    if ratings.nash.ratings:
        say("The Nash average is the net against the hardest mix of these opponents.")
    if ratings.generations:
        say("The share of the population is what a player comes to hold, if each multiplies by how well it scores.")


def _plot(ratings: Ratings, path: Path) -> None:
    from throwdown.tournament.results.plots import population_plot, save_chart

    if not ratings.generations:
        raise InputError("--plot draws how a population evolves, which needs every match of a round robin")
    save_chart(population_plot(folder_shares(ratings.generations)), path)
