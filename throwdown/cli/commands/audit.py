"""`throwdown audit`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from throwdown.auditing import DEFAULT_MATCHES, DEFAULT_POPULATION, audit
from throwdown.cli import options
from throwdown.cli.contest_options import require_new_chart_file
from throwdown.cli.printing import note, print_json, print_table, progress_bar, safe, say
from throwdown.roster import rules_for


@options.with_groups
def command(
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=options.PLAYER_HELP)],
    matches: Annotated[int, typer.Option(metavar="N", help="Matches against each adversary.")] = DEFAULT_MATCHES,
    steps: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The exploiter's budget; 0 for none. Default: 1000000, or 100000 for a bot file."
        ),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.safetensors", help="Keep the exploiter, in a new agent file.")
    ] = None,
    population: Annotated[
        int, typer.Option(metavar="N", help="In a game of two moves, the size of the population that bots invade.")
    ] = DEFAULT_POPULATION,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the figures in a new .png, .svg or .pdf.")
    ] = None,
    rules: options.TrainedRules = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
    *,
    isolation: options.Isolation,
) -> None:
    """Measure what a cheater or a trained exploiter takes from a player, and how the player behaves."""
    require_new_chart_file(plot)
    with progress_bar("Training the exploiter, then playing") as progress:
        result = audit(
            player,
            rules_for(player, rules).with_rounds(rounds),
            matches=matches,
            steps=steps,
            seed=seed,
            workers=options.worker_count(workers),
            options=isolation.load_options(),
            progress=progress,
            save=save,
            population=population,
        )
    if plot:
        from throwdown.tournament.results.plots import save_chart

        save_chart(result.plot(), plot)
    if save:
        note(f"Saved the exploiter. It played unguarded, as {shlex.quote(f'{save}:max_loss=off')}")
    if as_json:
        print_json(result.to_json())
        return
    for place, table in enumerate(result.tables()):
        print_table(*table, title=" " if place else safe(result.player))
    say("\n" + "\n".join(map(safe, result.notes())))
