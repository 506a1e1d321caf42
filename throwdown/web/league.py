"""The routes of the live league's page."""

import math
import secrets
import threading
import time
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from throwdown.board import describe_rules
from throwdown.board.round_table import RoundTable
from throwdown.support.errors import InputError
from throwdown.tournament.results.live_standings import LiveStandings
from throwdown.tournament.results.storage.settings import REPORT_FILE
from throwdown.web.server import STATIC, AsciiResponse, local_app

WORK_SECONDS, REST_SECONDS = 0.4, 0.8
"""It works out the standings in slices, and rests between them, however many pages are asking."""


@dataclass
class News:
    """What the tournament has to say, besides its log."""

    finished: bool = False
    """Whether the report has been written."""
    played: int = 0
    """On a busy machine the standings fall behind this."""
    awaited: tuple[tuple[str, str], int] | None = None
    """The players of a match that is taking long, and for how many seconds it has."""


def create_league_app(standings: LiveStandings, news: News, host: str | None = None) -> FastAPI:
    """Every route only reads, so `host` may let others in."""
    app, lock, rules = local_app(host), threading.Lock(), standings.settings.rules
    # By `run`, a page notices that the tournament was resumed.
    about = {"rules": describe_rules(rules), "seed": standings.settings.seed, "run": secrets.token_hex(8)}
    latest: dict[str, Any] = {}
    rested_at, is_final = 0.0, False

    @app.get("/api/league")
    def read_league() -> Response:
        nonlocal latest, rested_at, is_final
        with lock:
            if news.finished and not is_final:
                while standings.catch_up():
                    pass
                latest, rested_at, is_final = standings.to_json(), math.inf, True
            elif time.monotonic() >= rested_at:
                if standings.catch_up(WORK_SECONDS):
                    latest = standings.to_json()
                rested_at = time.monotonic() + REST_SECONDS
            told = {"finished": is_final, "played": max(latest["played"], news.played), "awaited": news.awaited}
            return AsciiResponse(about | latest | told)

    @app.get("/api/league/match")
    def read_match(player: str, opponent: str, match: int) -> Response:
        with lock:
            stored = standings.stored_match(player, opponent, match - 1)
        if stored is None:
            raise InputError("this match has not been played yet")
        table = RoundTable(rules)
        result = standings.log.result(stored)
        table.add_match(result.moves, result.seat)
        return AsciiResponse({"match": stored, "rounds": table.entries})

    @app.get(f"/{REPORT_FILE}")
    def read_report() -> Response:
        if not news.finished:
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
