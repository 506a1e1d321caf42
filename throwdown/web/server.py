"""What the local pages' servers share. They answer only this machine's own browser, on the page's own behalf."""

import json
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from throwdown import board
from throwdown.support.errors import InputError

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


def local_app(**options: Any) -> FastAPI:
    """An app that serves the board's files, and turns bad input into `{"error": message}`."""
    # FastAPI's own documentation pages would load scripts from a CDN.
    app = FastAPI(openapi_url=None, **options)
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

    app.mount("/board", StaticFiles(directory=board.STATIC))
    return app


def serve(app: FastAPI, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


async def _guard(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    headers = request.headers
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
