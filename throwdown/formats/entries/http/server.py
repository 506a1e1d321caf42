"""The kata's three endpoints. They take every dialect, and answer as the spec does."""

import contextlib
import json
import reprlib
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.requests import ClientDisconnect

from throwdown.engine.seat import RefereeError
from throwdown.formats.entries.http import MATCH_HEADER, MOVE_FIELDS, RULES_HEADER, move_named
from throwdown.formats.entries.http.served import OutOfOrder, PlayerFailed, ServedPlayer
from throwdown.game.moves import Move
from throwdown.game.rules import MAX_ROUNDS, RULE_SETS, Rules, stored_rules
from throwdown.support.errors import InputError

MAX_BODY_BYTES = 16_384

_STATUSES = {InputError: 400, OutOfOrder: 409, PlayerFailed: 500, RefereeError: 500}


def kata_app(player: ServedPlayer, bare: bool = False) -> FastAPI:
    """The handlers are async but never yield while the player works, so requests cannot interleave."""

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with contextlib.closing(player):
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)

    @app.post("/start")
    async def start(request: Request) -> Response:
        fields = await _fields(request)
        stated, header = _rules(fields), request.headers.get(RULES_HEADER)
        rules = stored_rules(header) if header else stated
        rules.require_classic_moves("the HTTP protocol")
        player.start(str(fields.get("opponentName", "opponent")), rules, request.headers.get(MATCH_HEADER, ""))
        return Response()

    @app.get("/move")
    async def give_move() -> Response:
        name = player.move().name
        return PlainTextResponse(name) if bare else JSONResponse(name)

    @app.post("/move")
    async def take_move(request: Request) -> Response:
        player.hear(_their_move(await _fields(request)))
        return Response()

    async def refuse(request: Request, error: Exception) -> Response:
        # Plain `dumps` escapes the lone surrogates that a request may have put into the message.
        return Response(json.dumps({"detail": str(error)}), _STATUSES[type(error)], media_type="application/json")

    for kind in _STATUSES:
        app.add_exception_handler(kind, refuse)
    return app


def kata_server(player: ServedPlayer, bare: bool = False) -> uvicorn.Server:
    """Start it with `.run([listen(host, port)])`."""
    return uvicorn.Server(uvicorn.Config(kata_app(player, bare), log_level="warning", timeout_graceful_shutdown=1))


async def _fields(request: Request) -> dict[str, Any]:
    """A JSON object, a form or a bare move, whatever its Content-Type claims."""
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise HTTPException(413, f"the body is larger than the limit of {MAX_BODY_BYTES:,} bytes")
    except ClientDisconnect:
        raise InputError("the body is incomplete") from None
    text = body.decode("utf-8-sig", "replace").strip() or request.url.query
    if move_named(text) is not None:
        return {MOVE_FIELDS[0]: text}
    try:
        return json.loads(text) if text.startswith("{") else dict(parse_qsl(text, True, strict_parsing=True))
    except (ValueError, RecursionError):
        raise InputError("the body is neither a JSON object nor a form, nor a move") from None


def _rules(fields: dict[str, Any]) -> Rules:
    return replace(
        RULE_SETS["dynamite"],
        target=_whole_number(fields, "pointsToWin", 1),
        rounds=_whole_number(fields, "maxRounds", 1),
        sticks=_whole_number(fields, "dynamiteCount", 0),
    )


def _whole_number(fields: dict[str, Any], key: str, least: int) -> int:
    if key not in fields:
        raise InputError(f'"{key}" is missing')
    text = str(fields[key]).strip().removesuffix(".0")
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= MAX_ROUNDS):
        raise InputError(
            f'"{key}" must be a whole number from {least} to {MAX_ROUNDS:,}, not {reprlib.repr(fields[key])}'
        )
    return int(text)


def _their_move(fields: dict[str, Any]) -> Move:
    given = [fields[key] for key in MOVE_FIELDS if key in fields]
    if not given:
        raise InputError(f'"{MOVE_FIELDS[0]}" is missing')
    moves = {move_named(str(value)) for value in given}
    move = moves.pop()
    if move is None or moves:
        raise InputError(f"expected one of {', '.join(Move.__members__)}, not {' and '.join(map(reprlib.repr, given))}")
    return move
