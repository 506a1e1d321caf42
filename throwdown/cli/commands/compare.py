"""`throwdown compare`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from throwdown.cli import options
from throwdown.cli.contest_options import Against, Contest, stored_results
from throwdown.cli.printing import print_json, print_table, safe, say
from throwdown.cli.scores import print_caveats
from throwdown.roster import resolve
from throwdown.support.errors import InputError
from throwdown.tournament import Evaluations, evaluate
from throwdown.tournament.analysis import paired_difference
from throwdown.tournament.results.measures.difference import RoundRange, checked_range
from throwdown.tournament.results.tables import decimals

SIDE_HELP = "A player, a --seeds folder, or a stored evaluation."


@options.with_groups
def command(
    context: typer.Context,
    first: Annotated[str, typer.Argument(metavar="FIRST", help=SIDE_HELP)],
    second: Annotated[str, typer.Argument(metavar="SECOND", help=SIDE_HELP)],
    *,
    results: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Stored results that hold both players; nothing is played.")
    ] = None,
    span: Annotated[
        str | None, typer.Option(metavar="A-B", help="Count only the points of this range of rounds, such as 1-50.")
    ] = None,
    against: Against = None,
    as_json: options.Json = False,
    contest: Contest,
) -> None:
    """Measure FIRST's population return less SECOND's, on the same opponents and seeds, with a 95% interval."""
    rounds, played = None if span is None else _round_range(span), Evaluations()
    if results and (both := stored_results(context, [results])):
        rules, difference = both.rules, both.compare(first, second, rounds)
    else:
        one, other = (stored_results(context, [side]) for side in (first, second))
        if not (one or other):
            rules, loading = contest.chosen_rules([first, second]), contest.isolation.load_options()
            rounds = rounds and checked_range(rounds, rules.rounds)
            firsts, seconds = (resolve(side, rules, loading) for side in (first, second))
            played = contest.play(evaluate, firsts + seconds, against, exploitability=False)
            one, other = Evaluations(played[: len(firsts)]), Evaluations(played[len(firsts) :])
        if not (one and other):
            stored = first if one else second
            raise InputError(f"{stored} holds results; name a second such folder, or two players and --results")
        rules, difference = one.rules, paired_difference(one, other, rounds=rounds)
    if as_json:
        print_json(difference.to_json() | ({"seed": played[0].seed} if played else {}))
        return
    spec = f"+.{decimals(rules, 1)}f"
    print_table(["Opponent", "Difference"], [[name, format(net, spec)] for name, net in difference.opponents.items()])
    say(f"\n{difference.describe(safe(first), safe(second), spec)}")
    if played:
        say(safe(f"Rules {rules.spec}; matches an opponent: {played[0].matches}; seed {played[0].seed}"))
        print_caveats(played)


def _round_range(span: str) -> RoundRange:
    if not (found := re.fullmatch(r"\s*([1-9][0-9]{0,8})\s*(?:-\s*([0-9]{1,9}))?\s*", span)):
        raise InputError(f'--span takes the first and last round, counted from 1, as in 1-50, not "{span}"')
    return int(found[1]) - 1, int(found[2] or found[1])
