"""Playing a kata bot at a URL, in whichever dialect it speaks."""

import contextlib
import reprlib
import socket
import time
from collections.abc import Iterator
from typing import Any

import httpx

from throwdown.formats.format import require_allowed
from throwdown.formats.http import MATCH_HEADER, MOVE_FIELDS, RULES_HEADER, move_named
from throwdown.formats.options import LoadOptions
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Forfeit, InvalidMove, Player
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError
from throwdown.support.seeds import derive_seed

MAX_ANSWER_BYTES = 1 << 16

# Tried in order. Both spellings go first, since a bot that wants the other one may not complain.
_DIALECTS = [
    (encoding, fields) for fields in (MOVE_FIELDS, MOVE_FIELDS[:1], MOVE_FIELDS[1:]) for encoding in ("json", "data")
]
_busy_urls: set[str] = set()


class HttpEntrant(Entrant):
    format = "http"
    exclusive = True

    def __init__(self, url: str, options: LoadOptions) -> None:
        try:
            parsed = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise InputError(f'"{url}" is not a valid URL: {error}') from error
        if not parsed.host or not 0 < (parsed.port or 80) < 65536:
            raise InputError(f'"{url}" is not a valid URL; write it like http://localhost:8000')
        self.name = self.url = url.rstrip("/")
        self.options = options

    @contextlib.contextmanager
    def player(self) -> Iterator[Player]:
        # Loading certificates takes as long as a hundred moves.
        with httpx.Client(base_url=self.url, verify=self.url.lower().startswith("https"), trust_env=False) as client:
            player = HttpPlayer(client, self.url, self.options)
            try:
                yield player
            finally:
                if player.holds_url:
                    _busy_urls.discard(self.url)

    def check_rules(self, rules: Rules) -> None:
        rules.require_classic_moves("the HTTP protocol")

    def fingerprint(self) -> str:
        return f"http:{self.url}"


class _Refused(Forfeit):
    """The bot did not take a request, which another dialect may put right."""


class HttpPlayer(Player):
    def __init__(self, client: httpx.Client, url: str, options: LoadOptions) -> None:
        self.client, self.url, self.options = client, url, options
        self.seconds_left = options.match_seconds
        self.dialects = list(_DIALECTS)
        self.holds_url = False

    def start(self) -> None:
        if self.url in _busy_urls:
            raise Forfeit(f"{self.url} is already in a match, and a kata bot plays one at a time")
        _busy_urls.add(self.url)
        self.holds_url = True
        rules = self.match.rules
        body = {
            "opponentName": self.match.opponent,
            "pointsToWin": rules.target or rules.rounds,
            "maxRounds": rules.rounds,
            "dynamiteCount": rules.sticks,
        }
        headers = {RULES_HEADER: rules.spec, MATCH_HEADER: str(derive_seed(self.match.seed, "http"))}
        attempts = [{"json": body, "headers": headers}, {"data": body, "headers": headers}]
        if self._post("/start", attempts, self.options.load_seconds):
            self.dialects.sort(key=lambda dialect: dialect[0] != "data")

    def choose(self) -> Move:
        answer = self._request("GET", "/move", self.options.move_seconds)
        move = move_named(answer)
        if move is None:
            raise InvalidMove(reprlib.repr(answer))
        return require_allowed(move, self.match.rules)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        attempts = [{encoding: dict.fromkeys(fields, them.name)} for encoding, fields in self.dialects]
        # Once one has worked, a refusal is a fault, and trying again might count the round twice.
        self.dialects = [self.dialects[self._post("/move", attempts, self.options.move_seconds)]]

    def _post(self, path: str, attempts: list[dict[str, Any]], seconds: float) -> int:
        """Which attempt the bot accepted."""
        refusals = []
        for index, attempt in enumerate(attempts):
            try:
                self._request("POST", path, seconds, **attempt)
                return index
            except _Refused as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _request(self, method: str, path: str, limit: float, **content: Any) -> str:
        began, seconds = time.monotonic(), max(min(limit, self.seconds_left), 0.001)
        try:
            with self.client.stream(method, path, timeout=seconds, **content) as response:
                text = _read(response, began + seconds)
        except (httpx.TimeoutException, TimeoutError):
            broken = f"{limit:g} s limit" if seconds == limit else f"{self.options.match_seconds:g} s limit for a match"
            raise Forfeit(f"timed out: {method} {path} took more than the {broken}") from None
        except httpx.ConnectError as error:
            raise Forfeit(f"cannot connect to {self.url}: {error}") from None
        except httpx.HTTPError as error:
            raise _Refused(f"{method} {path} failed: {error}") from None
        self.seconds_left -= time.monotonic() - began
        if self.seconds_left < 0:
            raise Forfeit(f"timed out: it took more than the {self.options.match_seconds:g} s limit for a match")
        if not response.is_success:
            raise _Refused(f"{method} {path} answered {response.status_code}: {text.strip()[:500]}")
        return text


def _read(response: httpx.Response, deadline: float) -> str:
    # A server that writes its headers and body apart would otherwise wait 40 ms for our acknowledgement.
    with contextlib.suppress(AttributeError, KeyError, OSError):
        connection = response.extensions["network_stream"].get_extra_info("socket")
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
    body = b""
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_ANSWER_BYTES:
            raise Forfeit(f"it answered with more than {MAX_ANSWER_BYTES:,} bytes")
        if time.monotonic() > deadline:
            raise TimeoutError
    return body.decode("utf-8-sig", errors="replace")
