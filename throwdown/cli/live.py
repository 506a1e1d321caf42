"""Following `throwdown tournament`: on a page with `--live`, and in saying what Ctrl-C has left."""

import contextlib
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Option

from throwdown.cli.printing import note
from throwdown.support.errors import InputError
from throwdown.support.files import numbered_folder
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.storage.store import Store
from throwdown.web.league_server import LeagueServer
from throwdown.web.loopback import address_of, listen

DEFAULT_PORT = 8766

OnStart = Callable[[list[Series], Store, str], None]


@dataclass(frozen=True)
class LiveOptions:
    live: Annotated[
        bool, Option("--live", help="Show the league on a local page as it is played, and after, until Ctrl-C.")
    ] = False
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="For --live; 0 takes any free port.")] = (
        DEFAULT_PORT
    )
    host: Annotated[
        str | None, Option("--host", metavar="HOST", help="For --live; 0.0.0.0 lets anyone on the network watch.")
    ] = None


class LiveLeague(NamedTuple):
    """What to give `play_tournament` as its `out` and its `on_start`."""

    folder: Path | None
    on_start: OnStart | None


@contextlib.contextmanager
def live_league(wanted: LiveOptions, out: Path | None, resume: bool) -> Iterator[LiveLeague]:
    """Serve the league, if that is wanted, while the body plays it, and afterwards until Ctrl-C."""
    if not wanted.live and wanted != LiveOptions():
        raise InputError("--port and --host are where the live league is served; add --live")
    is_served, planned = wanted.live and (out is not None or not resume), list[Series]()
    with contextlib.ExitStack() as stack:
        page = _Page(wanted, stack) if is_served else None
        folder = stack.enter_context(_own_folder()) if is_served and out is None else out

        def on_start(all_series: list[Series], store: Store, ranking: str) -> None:
            planned.extend(all_series)
            if page:
                page.start(all_series, store, ranking)

        try:
            yield LiveLeague(folder, on_start)
        except KeyboardInterrupt:
            note(_what_is_kept(planned, folder, is_named=out is not None))
            raise
        if page:
            page.linger(f"Its results are kept in {folder}.")


@contextlib.contextmanager
def _own_folder() -> Iterator[Path]:
    """A new one under `runs/`. It is taken at once, so that no other league gets it, and removed if it stays empty."""
    while True:
        with contextlib.suppress(FileExistsError):
            (folder := numbered_folder("tournament")).mkdir(parents=True)
            break
        if not folder.parent.is_dir():
            raise InputError(f"{folder.parent} is not a folder; say where to keep the results with --out")
    try:
        yield folder
    finally:
        with contextlib.suppress(OSError):
            folder.rmdir()
            folder.parent.rmdir()


class _Page:
    def __init__(self, wanted: LiveOptions, stack: contextlib.ExitStack) -> None:
        listener = stack.enter_context(listen(wanted.port, wanted.host))
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="throwdown-")))
        self._server = stack.enter_context(contextlib.closing(LeagueServer(listener, scratch, wanted.host)))
        self._address, self._is_shared = address_of(listener), bool(wanted.host)

    def start(self, all_series: list[Series], store: Store, ranking: str) -> None:
        self._server.start(all_series, store, ranking)
        note(f"The league is live at {self._address}")
        if self._is_shared:
            note("Anyone who can reach that address can read its names, moves and forfeit reasons.")

    def linger(self, fate: str) -> None:
        with contextlib.suppress(KeyboardInterrupt):
            sys.stdout.flush()
            note(f"The tournament is over. Its page stays at {self._address} until Ctrl-C. {fate}")
            self._server.finish()
        note(f"The page is closed. {fate}")


def _what_is_kept(planned: list[Series], folder: Path | None, is_named: bool) -> str:
    if folder is None:
        return "Stopped. No match was kept; with --out they are, and --resume goes on from them."
    if not planned:
        return "Stopped before any match was played."
    total = sum(map(len, planned))
    kept = total - sum(len(series.missing()) for series in planned)
    options = "--resume" if is_named else f"--out {shlex.quote(str(folder))} --resume"
    return (
        f"Stopped. {kept:,} of {total:,} matches are kept in {folder}. To go on, give the same command with {options}"
    )
