"""Playing a kata bot at a URL, in whichever dialect it speaks."""

import contextlib
import errno
import reprlib
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import httpx

from throwdown.engine.seat import RefereeError
from throwdown.formats.entries.clock import Clock, OutOfTime
from throwdown.formats.entries.format import require_allowed
from throwdown.formats.entries.http import MATCH_HEADER, MOVE_FIELDS, RULES_HEADER, move_named
from throwdown.formats.entries.options import LoadOptions
from throwdown.game.entrant import Entrant
from throwdown.game.moves import Move, Outcome
from throwdown.game.player import Forfeit, InvalidMove, Player
from throwdown.game.rules import Rules
from throwdown.support.errors import InputError, unknown
from throwdown.support.seeds import derive_seed

NAMED_DIALECTS = FORM, DOTNET = "form", "dotnet"
"""After a `#` in the URL. A bot that reads only forms, or the kata's .NET sample, may accept what it cannot read."""
MAX_ANSWER_BYTES = 1 << 16

# Tried in order. Both spellings go first, since a bot that wants the other one may not complain.
_DIALECTS = [
    (encoding, fields) for fields in (MOVE_FIELDS, MOVE_FIELDS[:1], MOVE_FIELDS[1:]) for encoding in ("json", "data")
]
_OUR_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_busy_urls: set[str] = set()


class HttpEntrant(Entrant):
    format = "http"
    trained_against = None
    exclusive = True
    timed = True

    def __init__(self, url: str, options: LoadOptions) -> None:
        url, _, dialect = url.partition("#")
        self.dialect = dialect.lower()
        if self.dialect not in ("", *NAMED_DIALECTS):
            raise unknown("dialect", dialect, NAMED_DIALECTS, f"after {url}#")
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
            player = HttpPlayer(client, self.url, self.dialect, self.options)
            with contextlib.closing(player):
                yield player

    def check_rules(self, rules: Rules) -> None:
        rules.require_classic_moves("the HTTP protocol")

    def fingerprint(self) -> None:
        """Any program may be behind the address by now."""

    def address(self) -> str:
        return f"http:{self.url}" + (f"#{self.dialect}" if self.dialect else "")


class _Refused(Forfeit):
    """The bot did not take a request, which another dialect may put right."""


class HttpPlayer(Player):
    """Requests run in a thread, because httpx times each read and a bot can drip its answer a byte at a time."""

    def __init__(self, client: httpx.Client, url: str, dialect: str, options: LoadOptions) -> None:
        self.client, self.url, self.dotnet, self.options = client, url, dialect == DOTNET, options
        self.encodings = ["data"] if dialect else ["json", "data"]
        self.dialects = [each for each in _DIALECTS if each[0] in self.encodings]
        self.holds_url = self._hung_up = False
        self._clock, self._thread = Clock(options), ThreadPoolExecutor(1)
        self._socket: socket.socket | None = None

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
        if self._post("/start", [{encoding: body, "headers": headers} for encoding in self.encodings]):
            self.dialects.sort(key=lambda dialect: dialect[0] != "data")

    def choose(self) -> Move:
        answer = self._request("GET", "/move")
        move = move_named(answer)
        if move is None:
            raise InvalidMove(reprlib.repr(answer))
        return require_allowed(move, self.match.rules)

    def result(self, you: Move, them: Move, outcome: Outcome) -> None:
        if self.dotnet:
            self._request("POST", "/move", content=them.name, headers={"Content-Type": "text/plain"})
            return
        attempts = [{encoding: dict.fromkeys(fields, them.name)} for encoding, fields in self.dialects]
        # Once one has worked, a refusal is a fault, and trying again might count the round twice.
        self.dialects = [self.dialects[self._post("/move", attempts)]]

    def close(self) -> None:
        if self.holds_url:
            _busy_urls.discard(self.url)
        self._hang_up()
        self._thread.shutdown(wait=False)

    def _post(self, path: str, attempts: list[dict[str, Any]]) -> int:
        """Which attempt the bot accepted."""
        refusals = []
        for index, attempt in enumerate(attempts):
            try:
                self._request("POST", path, **attempt)
                return index
            except _Refused as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _request(self, method: str, path: str, **content: Any) -> str:
        try:
            exchange = self._thread.submit(self._exchange, method, path, content)
        except RuntimeError as error:
            raise RefereeError(f"this machine cannot open a connection to {self.url}: {error}") from None
        await_answer = self._clock.await_loading if path == "/start" else self._clock.await_move
        try:
            await_answer(lambda seconds: wait([exchange], seconds).done)
            response, text = exchange.result()
        except OutOfTime as limit:
            self._hang_up()
            raise Forfeit(f"timed out: {method} {path} took more than {limit}") from None
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            if _is_our_shortage(error):
                raise RefereeError(f"this machine cannot open a connection to {self.url}: {error}") from None
            raise Forfeit(f"cannot connect to {self.url}: {error}") from None
        except httpx.HTTPError as error:
            raise _Refused(f"{method} {path} failed: {error}") from None
        if response.is_redirect:
            target = response.headers.get("Location", "nowhere")[:200]
            raise Forfeit(
                f"{method} {path} answered {response.status_code}, a redirect to {target}; "
                "redirects are not followed, so give the final URL"
            )
        if not response.is_success:
            raise _Refused(f"{method} {path} answered {response.status_code}: {text.strip()[:500]}")
        return text

    def _exchange(self, method: str, path: str, content: dict[str, Any]) -> tuple[httpx.Response, str]:
        # The clock runs out first. This only ends a thread that has no socket yet to be hung up on.
        timeout = httpx.Timeout(None, connect=self.options.load_seconds + 1)
        with self.client.stream(
            method, path, timeout=timeout, extensions={"trace": self._trace}, **content
        ) as response:
            return response, self._read(response)

    def _trace(self, event: str, details: dict[str, Any]) -> None:
        if event in ("connection.connect_tcp.complete", "connection.start_tls.complete"):
            self._socket = details["return_value"].get_extra_info("socket")
            if self._hung_up:
                self._hang_up()

    def _hang_up(self) -> None:
        """End any request that is still waiting."""
        self._hung_up = True
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _read(self, response: httpx.Response) -> str:
        # A server that writes its headers and body apart would otherwise wait 40 ms for our acknowledgement.
        if self._socket and hasattr(socket, "TCP_QUICKACK"):
            with contextlib.suppress(OSError):
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        body = b""
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MAX_ANSWER_BYTES:
                if response.is_success and response.request.method == "GET":
                    raise Forfeit(f"it answered with more than {MAX_ANSWER_BYTES:,} bytes")
                # Only a move has to be read whole. This may be the debug page for a dialect that it does not speak.
                break
        return body.decode("utf-8-sig", errors="replace")


def _is_our_shortage(error: BaseException | None) -> bool:
    while error and not isinstance(error, OSError):
        error = error.__cause__ or error.__context__
    return isinstance(error, OSError) and error.errno in _OUR_SHORTAGES
