"""The routes of the live league's page."""

import secrets
import threading
import time

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from throwdown.board import describe_rules
from throwdown.board.round_table import RoundTable
from throwdown.support.errors import InputError
from throwdown.tournament.results.live_standings import LiveStandings
from throwdown.tournament.results.storage.settings import REPORT_FILE
from throwdown.web.server import STATIC, AsciiResponse, local_app

REST_RATIO = 10
"""After working out the standings, it rests this many times as long, however many pages are asking."""


def create_league_app(standings: LiveStandings, finished: threading.Event, host: str | None = None) -> FastAPI:
    """`finished` is set once the report has been written. Every route only reads, so `host` may let others in."""
    app, lock, rules = local_app(host), threading.Lock(), standings.settings.rules
    # By `run`, a page notices that the tournament was resumed.
    about = {"rules": describe_rules(rules), "seed": standings.settings.seed, "run": secrets.token_hex(8)}
    body, rested_at, reported = b"", 0.0, False

    @app.get("/api/league")
    def read_league() -> Response:
        nonlocal body, rested_at, reported
        with lock:
            if time.monotonic() >= rested_at:
                began, is_finished = time.thread_time(), finished.is_set()
                if standings.catch_up() or is_finished != reported:
                    body = bytes(AsciiResponse(about | standings.to_json() | {"finished": is_finished}).body)
                rested_at, reported = time.monotonic() + REST_RATIO * (time.thread_time() - began), is_finished
            return Response(body, media_type="application/json")

    @app.get("/api/league/match")
    def read_match(player: str, opponent: str, match: int) -> Response:
        with lock:
            stored = standings.stored_match(player, opponent, match - 1)
        if stored is None:
            raise InputError("this match has not been played yet")
        table = RoundTable(rules)
        table.add_match(standings.log.result(stored).moves)
        return AsciiResponse({"match": stored, "rounds": table.entries})

    @app.get(f"/{REPORT_FILE}")
    def read_report() -> Response:
        if not finished.is_set():
            raise InputError("the report is written when the tournament ends")
        # The report sets a policy of its own, which lets it run its inline scripts and load nothing.
        return FileResponse(
            standings.folder / REPORT_FILE, headers={"Content-Security-Policy": "frame-ancestors 'none'"}
        )

    @app.get("/")
    def read_page() -> Response:
        return FileResponse(STATIC / "league.html")

    app.mount("/", StaticFiles(directory=STATIC))
    return app
