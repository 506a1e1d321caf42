"""The page's server. It answers only this machine's own browser, on the page's own behalf."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from throwdown.game.payoffs import DYNAMITE
from throwdown.support.errors import InputError
from throwdown.support.seeds import SEED_BITS
from throwdown.web.arena import Arena
from throwdown.web.menu import Menu

STATIC = Path(__file__).parent / "static"
MOST_ROUNDS = 100_000
MOST_BODY_BYTES = 4096
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class NewMatch(BaseModel, extra="forbid"):
    first: str | None
    second: str
    rules: str
    rounds: int | None = Field(None, ge=1, le=MOST_ROUNDS)
    seed: int | None = Field(None, ge=0, lt=2**SEED_BITS)


class NextRounds(BaseModel, extra="forbid"):
    count: int = Field(1, ge=1, le=1000)
    move: Literal["R", "P", "S", "D", "W"] | None = None


def create_app(menu: Menu) -> FastAPI:
    arena, arena_thread = Arena(menu), ThreadPoolExecutor(max_workers=1)

    async def in_arena(function: Callable[..., Any], *arguments: Any) -> Any:
        return await asyncio.wrap_future(arena_thread.submit(function, *arguments))

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with arena_thread:
            yield
            await in_arena(arena.close)

    # FastAPI's own documentation pages would load scripts from a CDN.
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.middleware("http")(_guard)
    # Another site could point a name of its own at this address, and so pass for the same origin.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])

    @app.exception_handler(InputError)
    async def refuse_input(request: Request, error: InputError) -> Response:
        return _refusal(400, str(error))

    @app.exception_handler(RequestValidationError)
    async def refuse_request(request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        return _refusal(400, f"{problem['loc'][-1]}: {problem['msg']}")

    @app.get("/api/menu")
    async def read_menu() -> Any:
        return menu.as_json()

    @app.post("/api/matches")
    async def start_match(new: NewMatch) -> Any:
        return await in_arena(arena.start, new.first, new.second, new.rules, new.rounds, new.seed)

    @app.post("/api/matches/{key}/rounds")
    async def play_rounds(key: str, wanted: NextRounds) -> Any:
        move = DYNAMITE.parse_moves(wanted.move)[0] if wanted.move else None
        return await in_arena(arena.play, key, wanted.count, move)

    @app.delete("/api/matches/{key}")
    async def end_match(key: str) -> None:
        await in_arena(arena.end, key)

    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


async def _guard(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    headers = request.headers
    own_origin = f"http://{headers['host']}"
    if headers.get("origin", own_origin) != own_origin:
        return _refusal(403, "requests from other sites are refused")
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BODY_BYTES:
        return _refusal(413, f"a request must state its length, of at most {MOST_BODY_BYTES} bytes")
    response = await respond(request)
    response.headers.update(HEADERS)
    return response


def _refusal(status: int, message: str) -> Response:
    # A message may quote half a surrogate pair, which UTF-8 cannot carry.
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)
