"""`throwdown export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from throwdown.cli.printing import say
from throwdown.formats.export import export_agent
from throwdown.formats.export.native.platforms import PLATFORM_NAMES
from throwdown.formats.export.targets import ALL_TARGETS, target_named
from throwdown.formats.export.writing import DEFAULT_NAME
from throwdown.game.rules import parse_rules
from throwdown.roster.lookup import by_spec
from throwdown.support.errors import InputError

_NAME_HELP = f"The class and bot name. Default: {DEFAULT_NAME}, or for html, the player's own."
_TARGET_HELP = f"For library and ruby --native: {', '.join(PLATFORM_NAMES)}. Default: this machine's."


def command(
    player: Annotated[
        str, Argument(metavar="PLAYER", help="champion, an agent file or a run; champion:max_loss=20 sets its guard.")
    ],
    format: Annotated[str, Option("--format", metavar="F", help=f"{', '.join(each.name for each in ALL_TARGETS)}.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The file to write.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help=_NAME_HELP)] = None,
    rules: Annotated[
        str | None, Option("--rules", metavar="NAME", help="The rules to play by. Default: the contest's own.")
    ] = None,
    native: Annotated[bool, Option("--native", help="For ruby: carry a library, and need no Python.")] = False,
    platform: Annotated[
        str | None,
        Option("--target", metavar="SYSTEM", help=_TARGET_HELP),
    ] = None,
    author: Annotated[str | None, Option("--author", metavar="TEXT", help="For library and c: who made it.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    no_trial: Annotated[bool, Option("--no-trial", help="Write the file without first playing it.")] = False,
) -> None:
    """Write a trained agent as one file in a contest's format."""
    target = target_named(format, native)
    # These rules only choose between the champions; the export checks that the agent suits them.
    entrant, *others = by_spec(player, parse_rules(rules or target.home_rules), None)
    if others:
        raise InputError(f'"{player}" stands for {len(others) + 1} players; export champion, an agent file or a run')
    played = export_agent(
        entrant, format, output, name, rules, force, native=native, platform=platform, author=author, trial=not no_trial
    )
    say(f"Wrote {output}: {entrant.name} in the {target.name} format, for the rules {played.spec}")
