"""`throwdown ui`."""

import sys
from typing import Annotated

from typer import Argument, Option

from throwdown.cli import options
from throwdown.cli.printing import note, say
from throwdown.game.rules import parse_rules
from throwdown.web.app import create_app
from throwdown.web.loopback import address_of, listen
from throwdown.web.menu import Menu
from throwdown.web.server import serve


@options.with_groups
def command(
    players: Annotated[list[str] | None, Argument(metavar="PLAYER", help=options.PLAYER_HELP)] = None,
    rules: options.RulesSpec = "classic",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8765,
    *,
    isolation: options.Isolation,
) -> None:
    """Watch and play matches on a local page, which offers the built-in players and those named here."""
    load_options = isolation.load_options()
    app = create_app(Menu(players or [], parse_rules(rules), load_options))
    with listen(port) as listener:
        say(address_of(listener))
        sys.stdout.flush()
        note("Open that address in a browser. Ctrl-C stops the server.")
        serve(app, listener)
