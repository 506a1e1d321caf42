"""`throwdown ui`."""

import socket
import sys
from typing import Annotated

import uvicorn
from typer import Argument, Option

from throwdown.cli import options
from throwdown.cli.printing import note, say
from throwdown.game.rules import parse_rules
from throwdown.support.errors import InputError
from throwdown.web.app import create_app
from throwdown.web.menu import Menu

LOOPBACK = "127.0.0.1"


def command(
    players: Annotated[list[str] | None, Argument(metavar="PLAYER", help=options.PLAYER_HELP)] = None,
    rules: options.RulesSpec = "classic",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8765,
    in_process: options.InProcess = False,
    move_seconds: options.MoveSeconds = None,
    match_seconds: options.MatchSeconds = None,
    memory_mb: options.MemoryMb = None,
) -> None:
    """Watch and play matches on a local page, which offers the built-in players and those named here."""
    load_options = options.load_options(in_process, move_seconds, match_seconds, memory_mb)
    app = create_app(Menu(players or [], parse_rules(rules), load_options))
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}; choose another --port") from error
    with listener:
        # Otherwise each small reply waits some 40 ms for the browser's acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        say(f"http://{LOOPBACK}:{listener.getsockname()[1]}/")
        sys.stdout.flush()
        note("Open that address in a browser. Ctrl-C stops the server.")
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
