"""The live league's server. It has a process of its own and only reads the log, so it cannot hold up the tournament."""

import contextlib
import multiprocessing
import os
import pickle
import signal
import socket
import threading
import time
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path

from throwdown.tournament.results.live_standings import LiveStandings, count_played
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.storage.store import Store

NICENESS = 10
NEWS_SECONDS = 1
LONG_SECONDS = 3
"""The page names a match that has taken this long."""


class LeagueServer:
    def __init__(self, listener: socket.socket, scratch: Path, host: str | None) -> None:
        context = multiprocessing.get_context("spawn")
        self._snapshot = scratch / "standings.pickle"
        self._theirs, self._ours = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(listener, host, self._snapshot, self._theirs), daemon=True)
        self._is_over, self._sending = threading.Event(), threading.Lock()

    def start(self, all_series: Sequence[Series], store: Store, ranking: str) -> None:
        # Through a pipe, a large field would have to wait for the new process to finish its imports.
        self._snapshot.write_bytes(pickle.dumps(LiveStandings(all_series, store, ranking)))
        # The process inherits this, so Ctrl-C reaches only the tournament, which then ends it.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        threading.Thread(target=self._keep_telling, args=(all_series,), daemon=True).start()

    def finish(self) -> None:
        """Say that the report is written, and wait for as long as the page is served."""
        self._is_over.set()
        self._tell(finished=True, awaited=None)
        self._process.join()

    def close(self) -> None:
        self._is_over.set()
        if self._process.is_alive():
            self._process.kill()
            self._process.join()
        self._theirs.close()
        with self._sending:
            self._ours.close()

    def _keep_telling(self, all_series: Sequence[Series]) -> None:
        """What the log does not show, or not soon enough: a match that hangs, and how many have been played."""
        while not self._is_over.wait(NEWS_SECONDS):
            now = time.monotonic()
            waits = ((now - began, series.names) for series in all_series for began in series.in_play[:1])
            seconds, names = max(waits, default=(0, None))
            awaited = (names, int(seconds)) if seconds >= LONG_SECONDS else None
            self._tell(played=count_played(all_series), awaited=awaited)

    def _tell(self, **news: object) -> None:
        with self._sending, contextlib.suppress(OSError):
            self._ours.send(news)


def _serve(listener: socket.socket, host: str | None, snapshot: Path, tournament: Connection) -> None:
    from throwdown.web.league import News, create_league_app
    from throwdown.web.server import serve

    news = News()

    def follow_tournament() -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                vars(news).update(tournament.recv())
        # The tournament's process was killed.
        os._exit(0)

    threading.Thread(target=follow_tournament, daemon=True).start()
    app = create_league_app(pickle.loads(snapshot.read_bytes()), news, host)
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    serve(app, listener)
