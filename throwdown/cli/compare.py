"""`throwdown compare`."""

from pathlib import Path
from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.analysis_options import Against, Matches, refuse_playing_options
from throwdown.cli.printing import print_json, print_table, progress_bar, safe, say
from throwdown.cli.scores import print_caveats
from throwdown.game.rules import parse_rules
from throwdown.roster import resolve
from throwdown.support.errors import InputError
from throwdown.tournament import Evaluation, evaluate
from throwdown.tournament.analysis import Difference, paired_difference
from throwdown.tournament.analysis.stored import holds_results
from throwdown.tournament.evaluation.evaluate import DEFAULT_MATCHES

SIDE_HELP = "A player, a --seeds folder, or a stored evaluation."


@options.with_groups
def command(
    context: typer.Context,
    first: Annotated[str, typer.Argument(metavar="FIRST", help=SIDE_HELP)],
    second: Annotated[str, typer.Argument(metavar="SECOND", help=SIDE_HELP)],
    results: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Stored results that hold both players; nothing is played.")
    ] = None,
    against: Against = None,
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
    """Measure FIRST's population return less SECOND's, on the same opponents and seeds, with a 95% interval."""
    stored = [side for side in (first, second) if holds_results(Path(side))]
    evaluations: list[Evaluation] = []
    if results or len(stored) == 2:
        refuse_playing_options(context)
        difference = paired_difference(first, second, results)
    elif stored:
        raise InputError(f"{stored[0]} holds results; name a second such folder, or two players and --results")
    else:
        chosen_rules = parse_rules(rules).with_rounds(rounds)
        loading = isolation.load_options()
        firsts, seconds = (resolve(side, chosen_rules, loading) for side in (first, second))
        with progress_bar("Matches") as progress:
            evaluations = evaluate(
                firsts + seconds,
                against or "zoo",
                chosen_rules,
                matches=matches,
                seed=seed,
                exploitability=False,
                out=out,
                workers=options.worker_count(workers),
                ray=ray,
                options=loading,
                progress=progress,
            )
        difference = paired_difference(evaluations[: len(firsts)], evaluations[len(firsts) :])
    if as_json:
        print_json(difference.to_json() | ({"seed": evaluations[0].seed} if evaluations else {}))
        return
    _print_difference(first, second, difference)
    if evaluations:
        say(safe(f"Rules {evaluations[0].rules.spec}; matches an opponent: {matches}; seed {evaluations[0].seed}"))
        print_caveats(evaluations)


def _print_difference(first: str, second: str, difference: Difference) -> None:
    print_table(["Opponent", "Difference"], ([name, f"{net:+.1f}"] for name, net in difference.opponents.items()))
    net = difference.net
    if net.ci95 is None:
        verdict = "there are too few matches for an interval"
    elif abs(net.value) > net.ci95:
        verdict = f"{first if net.value > 0 else second} is ahead"
    else:
        verdict = "no clear difference"
    say(safe(f"\n{first} less {second}: {net:+.1f} a match; {verdict}", lines=True))
    over = "matches" if difference.over == "matches" else f"{len(difference.first)} and {len(difference.second)} runs"
    say(f"± is a 95% interval over {over}, {'paired by seed' if difference.paired else 'which share no seeds'}")
