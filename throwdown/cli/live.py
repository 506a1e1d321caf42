"""`throwdown tournament --live`."""

import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from throwdown.cli.printing import note
from throwdown.support.errors import InputError
from throwdown.tournament.series import Series
from throwdown.tournament.store import Store
from throwdown.web.league_server import LeagueServer
from throwdown.web.loopback import address_of, listen

DEFAULT_PORT = 8766


class LiveLeague(NamedTuple):
    """What to give `play_tournament` as its `out` and its `on_start`."""

    folder: Path | None
    on_start: Callable[[list[Series], Store, str], None] | None


@contextlib.contextmanager
def live_league(wanted: bool, port: int, out: Path | None, resume: bool) -> Iterator[LiveLeague]:
    """Serve the league while the body plays it, and afterwards until Ctrl-C."""
    if not wanted and port != DEFAULT_PORT:
        raise InputError("--port is where the live league is served; add --live")
    if not wanted or (resume and out is None):
        yield LiveLeague(out, None)
        return
    with (
        listen(port) as listener,
        tempfile.TemporaryDirectory(prefix="throwdown-") as scratch,
        contextlib.closing(LeagueServer(listener, Path(scratch))) as server,
    ):

        def on_start(all_series: list[Series], store: Store, ranking: str) -> None:
            server.start(all_series, store, ranking)
            note(f"The league is live at {address_of(listener)}")

        yield LiveLeague(out or Path(scratch) / "results", on_start)
        with contextlib.suppress(KeyboardInterrupt):
            sys.stdout.flush()
            note(f"The tournament is over. Its page stays at {address_of(listener)} until Ctrl-C.")
            server.finish()
