"""`throwdown tournament`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.live import DEFAULT_PORT, live_league
from throwdown.cli.printing import note, print_table, progress_bar, safe, say
from throwdown.game.rules import Rules, parse_rules
from throwdown.tournament import Tournament, play_tournament
from throwdown.tournament.outputs import REPORT_FILE
from throwdown.tournament.result import describe_rulings
from throwdown.tournament.round_robin import DEFAULT_MATCHES
from throwdown.tournament.standings import RANKINGS
from throwdown.tournament.store import read_settings

LARGEST_PRINTED_CROSS_TABLE = 8


@options.with_groups
def command(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER", help=options.PLAYER_HELP)],
    rules: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"{options.RULES_HELP} Default: classic, or with --resume the stored rules."),
    ] = None,
    rounds: options.Rounds = None,
    matches: Annotated[
        int | None, typer.Option(metavar="N", help=f"Matches a pairing. Default: {DEFAULT_MATCHES}.")
    ] = None,
    rank_by: Annotated[
        str | None,
        typer.Option(metavar="WHAT", help="league (points), score or rounds (won). Default: as the rules say."),
    ] = None,
    out: options.Out = None,
    resume: Annotated[bool, typer.Option("--resume", help="Play only the matches that --out lacks.")] = False,
    replay_forfeits: Annotated[
        bool, typer.Option("--replay-forfeits", help="With --resume, play again the matches that ended in a forfeit.")
    ] = False,
    live: Annotated[
        bool, typer.Option("--live", help="Show the league on a local page as it is played, and after, until Ctrl-C.")
    ] = False,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="For --live; 0 takes any free port.")
    ] = DEFAULT_PORT,
    seed: options.Seed = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
    *,
    isolation: options.Isolation,
) -> None:
    """Play a round robin and rank the players. With --out, store every match and write a report."""
    with live_league(live, port, out, resume) as league:
        with progress_bar("Matches") as progress:
            tournament = play_tournament(
                players,
                _rules(rules, out if resume else None).with_rounds(rounds),
                matches=matches,
                seed=seed,
                ranking=rank_by,
                out=league.folder,
                resume=resume,
                replay_forfeits=replay_forfeits,
                workers=options.worker_count(workers),
                ray=ray,
                options=isolation.load_options(),
                progress=progress,
                on_start=league.on_start,
            )
        if as_json:
            sys.stdout.writelines(tournament.json_chunks())
        else:
            _print_standings(tournament)
            if len(tournament.standings) <= LARGEST_PRINTED_CROSS_TABLE:
                _print_cross_table(tournament)
            _print_footnotes(tournament)
        if out:
            note(f"Report: {out / REPORT_FILE}")


def _rules(spec: str | None, resumed: Path | None) -> Rules:
    if spec is not None:
        return parse_rules(spec)
    stored = read_settings(resumed) if resumed else None
    return stored.rules if stored else parse_rules("classic")


def _print_standings(tournament: Tournament) -> None:
    key = RANKINGS[tournament.ranking]
    print_table(
        ["#", "Player", key.replace("_", " ").capitalize(), "W-D-L", "Difference", "Return", "Exploit."],
        (
            [
                standing.rank,
                standing.player,
                format(getattr(standing, key), ".1f" if key == "score" else ".0f"),
                f"{standing.won}-{standing.drawn}-{standing.lost}",
                f"{standing.difference.value:+z.0f}",
                f"{standing.population_return:.0f}",
                f"{standing.exploitability:.0f}",
            ]
            for standing in tournament.standings
        ),
    )


def _print_cross_table(tournament: Tournament) -> None:
    names = [standing.player for standing in tournament.standings]
    labels = [chr(ord("A") + place) for place in range(len(names))]
    rows = (
        [label, row.player, *(f"{row.nets[name].value:+z.0f}" if name in row.nets else "" for name in names)]
        for label, row in zip(labels, tournament.standings, strict=True)
    )
    say()
    print_table(["", "Net a match", *labels], rows)


def _print_footnotes(tournament: Tournament) -> None:
    say()
    for standing in tournament.standings:
        if standing.forfeits:
            reason, *rest = (standing.forfeit_reason or "").split("\n")
            reason += "".join(f". {line}" for line in rest[-2:] if line.startswith("Note: "))
            say(safe(f"{standing.player} forfeited {standing.forfeits} of its matches: {reason}"))
        for line in describe_rulings(standing.player, standing.invalid_moves, standing.sticks_as_water):
            say(safe(line))
    settings = tournament.settings
    matches = (
        f"{settings.matches} matches a pairing; ± is a 95% interval" if settings.matches > 1 else "one match a pairing"
    )
    say(f"Rules {settings.rules.spec}; {matches}; seed {settings.seed}")
