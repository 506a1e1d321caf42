"""`throwdown serve`."""

import functools
from typing import Annotated

from typer import Argument, Option

from throwdown.cli import options
from throwdown.cli.printing import note
from throwdown.formats.entries.http.listening import listen, url_of
from throwdown.formats.entries.http.served import ServedPlayer
from throwdown.formats.entries.http.server import kata_server
from throwdown.roster import resolve_one


@options.with_groups
def command(
    player: Annotated[str, Argument(metavar="PLAYER", help=options.PLAYER_HELP)],
    port: Annotated[int, Option("--port", metavar="N", envvar="PORT", help="0 picks a free one.")] = 8000,
    host: Annotated[str, Option("--host", metavar="HOST", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    bare: Annotated[bool, Option("--bare", help='Answer ROCK rather than "ROCK".')] = False,
    seed: Annotated[
        int | None, Option("--seed", metavar="N", min=0, help="Play predictably, for testing. Not for contests.")
    ] = None,
    *,
    isolation: options.Isolation,
) -> None:
    """Serve a player over the Dynamite kata's HTTP protocol. Each POST /start gives the rules."""
    loading = isolation.load_options()
    served = ServedPlayer(functools.lru_cache(8)(lambda rules: resolve_one(player, rules, loading)), seed)
    # Before the port opens, so that an open port means a player that is ready.
    name = served.rehearse()
    with listen(host, port) as listener:
        note(f"Serving {name} at {url_of(host, listener)}; stop with Ctrl-C")
        kata_server(served, bare).run([listener])
