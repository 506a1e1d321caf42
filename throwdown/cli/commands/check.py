"""`throwdown check`."""

import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from throwdown.cli import options
from throwdown.cli.printing import print_json, print_table, progress_bar, safe, say
from throwdown.formats import LoadOptions
from throwdown.formats.entries.checking import CHECK_SECONDS, CheckResult, check_entrant, home_rules
from throwdown.formats.entries.loading import NotPlayable
from throwdown.game.entrant import Entrant
from throwdown.game.rules import MAX_ROUNDS, RULE_SETS, Rules, parse_rules
from throwdown.roster import told_apart
from throwdown.roster.lookup import by_spec
from throwdown.support.errors import InputError


@options.with_groups
def command(
    players: Annotated[list[str], Argument(metavar="PLAYER", help=options.PLAYER_HELP)],
    rules: Annotated[
        str | None, Option("--rules", metavar="NAME", help="Default: the rules of each entry's own contest.")
    ] = None,
    rounds: Annotated[
        int | None,
        Option(
            "--rounds",
            "-m",
            metavar="N",
            min=1,
            max=MAX_ROUNDS,
            help=f"Rounds to play. Default: a whole match, or as much as takes {CHECK_SECONDS} s.",
        ),
    ] = None,
    seed: Annotated[int, Option("--seed", metavar="N", min=0, help="The entries' seed.")] = 0,
    as_json: options.Json = False,
    *,
    isolation: options.Isolation,
) -> None:
    """Load each entry and play a match with it: what it is, and what is wrong here or at its own contest."""
    loading = isolation.load_options()
    chosen = parse_rules(rules) if rules else None
    entries = [entry for player in players for entry in _entries(player, chosen, loading)]
    checkups = []
    with progress_bar("Checking") as advance:
        for entrant, in_force in entries:
            checkups.append(check_entrant(entrant, in_force, rounds, seed))
            entrant.close()
            advance(len(checkups), len(entries))
    if as_json:
        print_json([{**asdict(checked), "ok": checked.problem is None} for checked in checkups])
    else:
        _print(checkups)


def _entries(player: str, chosen: Rules | None, loading: LoadOptions) -> list[tuple[Entrant, Rules]]:
    try:
        entrants = told_apart(by_spec(player, chosen or RULE_SETS["classic"], loading))
    except NotPlayable as refusal:
        entrants = [refusal.entrant]
    return [(entrant, _fitting_rules(entrant, chosen)) for entrant in entrants]


def _fitting_rules(entrant: Entrant, chosen: Rules | None) -> Rules:
    """The rules chosen, or else the first that it can play, starting with its own contest's."""
    refusals = []
    for rules in map(parse_rules, [chosen] if chosen else [home_rules(entrant) or "classic", "dynamite", "dilemma"]):
        try:
            entrant.check_rules(rules)
            return rules
        except InputError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _print(checkups: list[CheckResult]) -> None:
    print_table(["Name", "Format", "Author", "File", "Plays", "Rounds", "Result"], map(_row, checkups))
    if warnings := [safe(f"Warning: {each.name}: {warning}") for each in checkups for warning in each.warnings]:
        say("\n" + "\n".join(warnings))
    failed = [each for each in checkups if each.problem]
    for each in failed:
        say(f"\n{safe(each.name)} fails in round {each.rounds + 1} under {each.rules} rules:")
        say(textwrap.indent(str(each.problem), "    "))
    say(f"\n{len(checkups) - len(failed)} of {len(checkups)} can play.")


def _row(checked: CheckResult) -> list[object]:
    verdict = "fails" if checked.problem else "ok" if checked.whole_match else "ok so far"
    file = Path(checked.file or "").name
    return [checked.name, checked.format, checked.author, file, checked.plays, checked.rounds, verdict]
