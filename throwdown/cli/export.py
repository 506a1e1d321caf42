"""`throwdown export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from throwdown.cli.printing import say
from throwdown.formats.export import DEFAULT_NAME, TARGETS, export_agent, target_named
from throwdown.game.rules import parse_rules
from throwdown.roster.lookup import by_spec
from throwdown.support.errors import InputError


def command(
    player: Annotated[
        str, Argument(metavar="PLAYER", help="champion, an agent file or a run; champion:max_loss=20 sets its guard.")
    ],
    format: Annotated[str, Option("--format", metavar="F", help=f"{', '.join(each.name for each in TARGETS)}.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="The class and bot name.")] = DEFAULT_NAME,
    rules: Annotated[
        str | None, Option("--rules", metavar="NAME", help="The rules to play by. Default: the contest's own.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a trained agent as one file in a contest's format."""
    target = target_named(format)
    # These rules only choose between the champions; the export checks that the agent suits them.
    entrant, *others = by_spec(player, parse_rules(rules or target.home_rules), None)
    if others:
        raise InputError(f'"{player}" stands for {len(others) + 1} players; export champion, an agent file or a run')
    played = export_agent(entrant, format, output, name, rules, force)
    say(f"Wrote {output}: {entrant.name} in the {target.name} format, for the rules {played.spec}")
