"""The routes of the page that watches and plays single matches."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import FastAPI, Header, Query, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from throwdown.support.seeds import SEED_BITS
from throwdown.web.menu import Menu
from throwdown.web.open_matches import OpenMatches
from throwdown.web.server import STATIC, AsciiResponse, local_app

MOST_ROUNDS = 100_000

Viewer = Annotated[str, Header(alias="Throwdown-Viewer", max_length=64)]
"""The name that a page gives itself, by which two tabs are told apart."""


class NewMatch(BaseModel, extra="forbid"):
    first: str | None
    second: str
    rules: str
    rounds: int | None = Field(None, ge=1, le=MOST_ROUNDS)
    seed: int | None = Field(None, ge=0, lt=2**SEED_BITS)
    replaces: str | None = None


class NextRounds(BaseModel, extra="forbid"):
    count: int = Field(1, ge=1, le=1000)
    move: str | None = None
    since: int | None = Field(None, ge=0)
    pauses: int = Field(0, ge=0)


def create_app(menu: Menu) -> FastAPI:
    matches = OpenMatches(menu)

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        matches.close()

    app = local_app(lifespan=lifespan)

    @app.get("/api/menu")
    def read_menu() -> Response:
        return AsciiResponse(menu.as_json())

    @app.post("/api/matches")
    def start_match(new: NewMatch, viewer: Viewer = "") -> Response:
        return read_match(matches.start(new.model_dump(exclude={"replaces"}), new.replaces, viewer), 0, viewer)

    @app.get("/api/matches/{key}")
    def read_match(key: str, since: Annotated[int, Query(ge=0)] = 0, viewer: Viewer = "") -> Response:
        return AsciiResponse({"key": key} | matches.use(key, viewer).report(since))

    @app.post("/api/matches/{key}/rounds")
    def play_rounds(key: str, wanted: NextRounds, viewer: Viewer = "") -> Response:
        report = matches.use(key, viewer).play(wanted.count, wanted.move, wanted.since, viewer, wanted.pauses)
        return AsciiResponse({"key": key} | report)

    @app.post("/api/matches/{key}/leave")
    def leave_match(key: str, viewer: Viewer = "") -> None:
        matches.leave(key, viewer)

    @app.delete("/api/matches/{key}")
    def end_match(key: str) -> None:
        matches.end(key)

    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app
