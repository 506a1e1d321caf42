"""`throwdown tournament`."""

import sys
from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.contest_options import Contest, Resuming
from throwdown.cli.live import LiveOptions, live_league
from throwdown.cli.printing import note, print_table, safe, say
from throwdown.tournament import Tournament, play_tournament
from throwdown.tournament.results.match_result import describe_rulings
from throwdown.tournament.results.storage.settings import REPORT_FILE
from throwdown.tournament.results.tables import lettered_cross_table

LARGEST_PRINTED_CROSS_TABLE = 8


@options.with_groups
def command(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER", help=options.PLAYER_HELP)],
    *,
    rank_by: Annotated[
        str | None,
        typer.Option(metavar="WHAT", help="league (points), score or rounds (won). Default: as the rules say."),
    ] = None,
    watching: LiveOptions,
    as_json: options.Json = False,
    resuming: Resuming,
    contest: Contest,
) -> None:
    """Play a round robin and rank the players. With --out, store every match and write a report."""
    with live_league(watching, contest.out, resuming.resume) as league:
        tournament = contest.play(
            play_tournament, players, ranking=rank_by, out=league.folder, on_start=league.on_start, **vars(resuming)
        )
        if as_json:
            sys.stdout.writelines(tournament.json_chunks())
        else:
            _print(tournament)
        if league.folder:
            note(f"Report: {league.folder / REPORT_FILE}")


def _print(tournament: Tournament) -> None:
    print_table(*(leaderboard := tournament.leaderboard()))
    say()
    if len(leaderboard.rows) <= LARGEST_PRINTED_CROSS_TABLE:
        print_table(*lettered_cross_table(tournament.mean_utilities(), tournament.rules))
        say()
    for standing in tournament.standings:
        if standing.forfeits:
            reason, *rest = (standing.forfeit_reason or "").split("\n")
            reason += "".join(f". {line}" for line in rest[-2:] if line.startswith("Note: "))
            say(safe(f"{standing.player} forfeited {standing.forfeits} of its matches: {reason}"))
        for line in describe_rulings(standing.player, standing.invalid_moves, standing.sticks_as_water):
            say(safe(line))
    if len(leaderboard.rows) < len(tournament.standings):
        say("A folder of seeds is the mean of its runs, with its ± over them; --json has each run.")
    settings = tournament.settings
    matches = (
        f"{settings.matches} matches a pairing; ± is a 95% interval" if settings.matches > 1 else "one match a pairing"
    )
    say(f"Rules {settings.rules.spec}; {matches}; seed {settings.seed}")
