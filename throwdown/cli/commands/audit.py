"""`throwdown audit`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from throwdown.auditing import DEFAULT_MATCHES, audit
from throwdown.cli import options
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
    rules: options.TrainedRules = None,
    rounds: options.Rounds = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
    *,
    isolation: options.Isolation,
) -> None:
    """Measure what a cheater or a trained exploiter takes from a player."""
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
        )
    if save:
        note(f"Saved the exploiter. It played unguarded, as {shlex.quote(f'{save}:max_loss=off')}")
    if as_json:
        print_json(result.to_json())
        return
    methods = {
        "clone": "runs its own copy, with another seed, and counters it",
        "reader": "reads the mixed strategy and best-responds",
        "exploiter": f"trained against it for {result.exploiter_steps:,} steps, from {result.exploiter_start}",
    }
    rows = ([name, f"{taken:+.1f}", methods[name]] for name, taken in result.takes.items())
    print_table(["Adversary", "Takes a match", ""], rows, safe(result.player))
    if result.forfeit_reason:
        say(f"\nSome matches were forfeited: {result.forfeit_reason.splitlines()[0]}")
    if result.bound_proved:
        say(f"\nIts guard bounds the expected loss at {result.max_loss:g} a match.")
    elif result.max_loss is not None:
        say(f"\nIts guard aims to lose at most {result.max_loss:g}.")
        say("Under Dynamite with noise or an end_chance, that is not proved.")
    say(f"\nRules {safe(result.rules)}; {result.matches} matches each; ± is a 95% interval; seed {result.seed}")
