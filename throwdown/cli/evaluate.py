"""`throwdown evaluate`."""

from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.printing import note, print_json, progress_bar
from throwdown.cli.recorded import Recorded, print_recorded_scores, refuse_with_recorded
from throwdown.cli.scores import print_evaluations
from throwdown.game.rules import parse_rules
from throwdown.roster import Players, checkpoints_of
from throwdown.tournament import evaluate
from throwdown.tournament.evaluation.evaluate import DEFAULT_MATCHES
from throwdown.tournament.outputs import REPORT_FILE


@options.with_groups
def command(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER", help=options.PLAYER_HELP)],
    against: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="An opponent or group; repeatable. Default: zoo.")
    ] = None,
    matches: Annotated[
        int, typer.Option(metavar="N", help="Matches against each opponent; the worst ones get more.")
    ] = DEFAULT_MATCHES,
    recorded: Recorded = None,
    checkpoints: Annotated[bool, typer.Option("--checkpoints", help="Score each checkpoint of a run.")] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Leave out the scores by opponent.")] = False,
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
    """Score players against opponents, with 95% confidence intervals."""
    listed: Players = [agent for run in players for agent in checkpoints_of(run)] if checkpoints else players
    loading = isolation.load_options()
    if recorded is not None:
        refuse_with_recorded(against=against, matches=matches != DEFAULT_MATCHES, out=out, ray=ray)
        print_recorded_scores(listed, recorded, rules, rounds, seed, loading, as_json)
        return
    with progress_bar("Matches") as progress:
        evaluations = evaluate(
            listed,
            against or "zoo",
            parse_rules(rules).with_rounds(rounds),
            matches=matches,
            seed=seed,
            out=out,
            workers=options.worker_count(workers),
            ray=ray,
            options=loading,
            progress=progress,
        )
    if as_json:
        print_json([evaluation.to_json() for evaluation in evaluations])
    else:
        print_evaluations(evaluations, by_opponent=not (checkpoints or brief))
    if out:
        note(f"Report: {out / REPORT_FILE}")
