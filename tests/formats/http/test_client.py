import contextlib
import errno
import socket
import time
from urllib.parse import parse_qsl

import pytest

from tests.formats.bots import fault_of, load, meet, moves_of
from tests.formats.http.serving import kata_bot
from throwdown import InputError, Move
from throwdown.engine.seat import RefereeError
from throwdown.game import Rules
from throwdown.tournament.play.match import run_match

DIALECTS = {
    "the spec's": {},
    "the other spelling": {"field": "lastOpponentMove"},
    "no unknown fields": {"field": "lastOpponentMove", "strict": True},
    "forms only": {"form": True},
    "forms only, with a long debug page": {"form": True, "error_page": "x" * 100_000},
    "bare moves": {"spell": staticmethod(lambda move: move + "\n")},
    "capitalised moves": {"spell": staticmethod(lambda move: f'"{move.capitalize()}"')},
    "no content": {"post_status": 204},
    "localhost only": {"host": "localhost"},
    "under a path": {"prefix": "/bots/7"},
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_is_understood(dialect):
    with kata_bot(**DIALECTS[dialect]) as bot:
        entrant = load(bot.url)
        assert moves_of(entrant, "DWSRR", "dynamite") == "PDWSR"
    assert (entrant.format, entrant.exclusive) == ("http", True)


@pytest.mark.parametrize(("rules", "target", "sticks"), [("dynamite", 1000, 100), ("classic", 4, 0)])
def test_the_bot_is_told_the_rules_and_nothing_more(rules, target, sticks):
    with kata_bot() as bot:
        moves_of(load(bot.url), rules=rules)
    assert bot.started == {"opponentName": "script", "pointsToWin": target, "maxRounds": 4, "dynamiteCount": sticks}


@pytest.mark.parametrize(
    ("dialect", "reason"),
    [
        ({"spell": staticmethod(lambda move: '"LIZARD"')}, "invalid move: '\"LIZARD\"'"),
        ({"spell": staticmethod(lambda move: "DYNAMITE")}, "try the rules dynamite"),
        ({"spell": staticmethod(lambda move: "x" * 100_000)}, "more than 65,536 bytes"),
        ({"spell": staticmethod(lambda move: time.sleep(0.6) or move)}, "timed out: GET /move"),
        ({"post_status": 503}, "POST /start answered 503"),
    ],
)
def test_faults_are_explained(dialect, reason):
    with kata_bot(**dialect) as bot:
        assert reason in fault_of(load(bot.url, move_seconds=0.5 if "timed" in reason else 10))


def test_a_bot_that_is_down_forfeits():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "cannot connect" in fault_of(load(f"http://127.0.0.1:{reserved.getsockname()[1]}"))


def test_a_bot_is_never_in_two_matches_at_once():
    with kata_bot() as bot:
        entrant = load(bot.url)
        assert "one at a time" in run_match(entrant, entrant, Rules(), 0).faults[1]
        assert moves_of(entrant) == "PRPS"


def test_the_dotnet_sample_is_played_in_its_dialect_when_that_is_named():
    def post(self):
        """As the sample does: a form, then the whole body as the move, and 200 whatever comes."""
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/start":
            self.server.started, self.server.last = dict(parse_qsl(body)), "PAPER"
        else:
            self.server.last = body if body in Move.__members__ else "ROCK"
        self.answer(200)

    with kata_bot(do_POST=post) as bot:
        assert moves_of(load(bot.url), "DWSRR", "dynamite") == "PRRRR"
        assert moves_of(load(f"{bot.url}#DotNet"), "DWSRR", "dynamite") == "PDWSR"
    assert bot.started["dynamiteCount"] == "100"
    with pytest.raises(InputError, match='did you mean "dotnet"'):
        load(f"{bot.url}#dot-net")


def test_a_bot_that_ignores_json_in_silence_is_sent_forms_when_that_is_named():
    def post(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.last = form.get("lastOpponentMove", "PAPER")
        self.answer(200)

    with kata_bot(do_POST=post) as bot:
        assert [moves_of(load(bot.url + dialect)) for dialect in ("", "#form")] == ["PPPP", "PRPS"]


def test_a_redirect_is_not_followed_and_the_reason_says_so():
    with kata_bot(post_status=307) as bot:
        assert "redirects are not followed" in fault_of(load(bot.url))


def test_a_bot_that_drips_its_headers_is_cut_off_at_the_limit():
    dripped = []

    def drip(self):
        with contextlib.suppress(ConnectionError):
            for byte in b"HTTP/1.0 200 OK\r\nX-Slow: " + b"x" * 100:
                dripped.append(self.wfile.write(bytes([byte])))
                time.sleep(0.05)

    with kata_bot(do_GET=drip) as bot:
        assert "GET /move took more than the 0.3 s limit" in fault_of(load(bot.url, move_seconds=0.3))
    assert len(dripped) < 60


def test_running_out_of_sockets_here_is_not_the_bots_forfeit(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.EMFILE, "Too many open files")

    with kata_bot() as bot, pytest.raises(RefereeError, match="Too many open files"):
        monkeypatch.setattr(socket, "create_connection", refuse)
        meet(load(bot.url))
