"""The routes of the page that watches and plays single matches."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import FastAPI, Query, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from throwdown.support.seeds import SEED_BITS
from throwdown.web.menu import Menu
from throwdown.web.open_matches import OpenMatches
from throwdown.web.server import STATIC, AsciiResponse, local_app

MOST_ROUNDS = 100_000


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
    def start_match(new: NewMatch) -> Response:
        return read_match(matches.start(new.model_dump(exclude={"replaces"}), new.replaces))

    @app.get("/api/matches/{key}")
    def read_match(key: str, since: Annotated[int, Query(ge=0)] = 0) -> Response:
        return AsciiResponse({"key": key} | matches.use(key).report(since))

    @app.post("/api/matches/{key}/rounds")
    def play_rounds(key: str, wanted: NextRounds) -> Response:
        return AsciiResponse({"key": key} | matches.use(key).play(wanted.count, wanted.move, wanted.since))

    @app.post("/api/matches/{key}/leave")
    def leave_match(key: str) -> None:
        matches.use(key).left = True

    @app.delete("/api/matches/{key}")
    def end_match(key: str) -> None:
        matches.end(key)

    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app
