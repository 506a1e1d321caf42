"""`throwdown evaluate`."""

from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.contest_options import Against, Contest, Resuming
from throwdown.cli.printing import note, print_json
from throwdown.cli.recorded import Recorded, print_recorded_scores, refuse_with_recorded
from throwdown.cli.scores import print_evaluations
from throwdown.roster import Players, checkpoints_of, rules_for
from throwdown.tournament import evaluate
from throwdown.tournament.results.storage.settings import REPORT_FILE


@options.with_groups
def command(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER", help=options.PLAYER_HELP)],
    *,
    against: Against = None,
    recorded: Recorded = None,
    checkpoints: Annotated[bool, typer.Option("--checkpoints", help="Score each checkpoint of a run.")] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Leave out the scores by opponent.")] = False,
    as_json: options.Json = False,
    resuming: Resuming,
    contest: Contest,
) -> None:
    """Score players against opponents, with 95% confidence intervals."""
    loading = contest.isolation.load_options()
    listed: Players = [agent for run in players for agent in checkpoints_of(run, loading)] if checkpoints else players
    if recorded is not None:
        resume = any(vars(resuming).values())
        refuse_with_recorded(against=against, matches=contest.matches, out=contest.out, ray=contest.ray, resume=resume)
        print_recorded_scores(
            listed, recorded, rules_for(listed, contest.rules), contest.rounds, contest.seed, loading, as_json
        )
        return
    evaluations = contest.play(evaluate, listed, against, **vars(resuming))
    if as_json:
        print_json(evaluations.to_json())
    else:
        print_evaluations(evaluations, by_opponent=not (checkpoints or brief))
    if contest.out:
        note(f"Report: {contest.out / REPORT_FILE}")
