"""What the local pages' servers share. They answer a browser only on the page's own behalf."""

import functools
import json
import re
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from throwdown import board
from throwdown.support.errors import InputError
from throwdown.web.loopback import is_own_name

STATIC = Path(__file__).parent / "static"
MOST_BODY_BYTES = 4096
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class AsciiResponse(JSONResponse):
    """A name or a message may hold half a surrogate pair, which UTF-8 cannot carry."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


def local_app(host: str | None = None, **options: Any) -> FastAPI:
    """An app that serves the board's files, and turns bad input into `{"error": message}`.

    `host` is what `--host` gave, if other machines may ask too.
    """
    # FastAPI's own documentation pages would load scripts from a CDN.
    app = FastAPI(openapi_url=None, **options)
    app.middleware("http")(functools.partial(_guard, host))

    @app.exception_handler(InputError)
    async def refuse_input(request: Request, error: InputError) -> Response:
        return _refusal(400, str(error))

    @app.exception_handler(RequestValidationError)
    async def refuse_request(request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        return _refusal(400, f"{problem['loc'][-1]}: {problem['msg']}")

    app.mount("/board", StaticFiles(directory=board.STATIC))
    return app


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM, which wait only a moment for a request that a hung player holds up."""
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])


async def _guard(host: str | None, request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    headers = request.headers
    name = re.sub(r"^\[|\]?(?::\d+)?$", "", headers.get("host", "").lower())
    if not is_own_name(name, host):
        return _refusal(400, "this server answers only to its own address")
    own_origin = f"http://{headers['host']}"
    if headers.get("origin", own_origin) != own_origin:
        return _refusal(403, "requests from other sites are refused")
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BODY_BYTES:
        return _refusal(413, f"a request must state its length, of at most {MOST_BODY_BYTES} bytes")
    response = await respond(request)
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _refusal(status: int, message: str) -> Response:
    return AsciiResponse({"error": message}, status)
