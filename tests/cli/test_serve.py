import contextlib
import os
import re
import signal
import socket
import subprocess
import sys

from tests.cli.running import throwdown
from tests.formats.bots import EXAMPLES, load, meet, needs, write
from tests.formats.http.serving import served
from throwdown import Move
from throwdown.tournament import play_match

COMMAND = [sys.executable, "-c", "import sys, throwdown.cli; sys.exit(throwdown.cli.main())"]


@contextlib.contextmanager
def listening(*command):
    """The URL that a server announces when PORT tells it to pick a free port."""
    environment = os.environ | {"PORT": "0"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as run:
        try:
            yield next(found[0] for line in run.stdout if (found := re.search(r"http://[\d.:]+", line)))
        finally:
            run.send_signal(signal.SIGTERM)


def test_the_command_serves_a_file_on_loopback_at_the_port_in_the_environment():
    with listening(*COMMAND, "serve", EXAMPLES / "player_starter.py") as url:
        assert url.startswith("http://127.0.0.1:")
        assert not url.endswith(":8000")
        assert meet(load(url), "SSSS").wins == (3, 1)


def test_the_http_starter_throws_dynamite_after_a_draw():
    with listening(sys.executable, EXAMPLES / "http_starter.py") as url:
        result = meet(load(url), "R" * 100, "dynamite")
    assert result.moves[0].count(b"\3") == result.moves[0][:-1].count(b"\0") > 0


def test_what_cannot_be_served_is_bad_input(tmp_path):
    broken = throwdown("serve", write(tmp_path, {"bot.py": "def player(prev): 1 / 0"}))
    assert (broken.code, "ZeroDivisionError" in broken.err) == (2, True)
    assert throwdown("serve", "grudger").err.endswith("protocol knows only rock-paper-scissors and Dynamite\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = throwdown("serve", EXAMPLES / "fcc_starter.py", "--port", taken.getsockname()[1])
    assert (busy.code, "choose another --host or --port" in busy.err) == (2, True)


def test_the_served_champion_plays_a_full_dynamite_match():
    with served("champion", seed=1) as url:
        result = play_match(url, "dynamite-on-draw", "dynamite", seed=1)
    assert result.faults == (None, None)
    assert max(result.score) >= 1000
    assert Move.DYNAMITE in result.moves[0]


@needs("ruby", "node", "gcc", "mcs", "python2")
def test_a_tournament_of_every_format_and_a_served_champion_repeats_exactly():
    with served("champion", seed=1) as url:
        arguments = ["tournament", EXAMPLES, url, "random", "-m", 20, "--matches", 1, "--seed", 7, "--json"]
        first, second = (throwdown(*arguments, "--workers", workers).json for workers in (1, 2))
    assert first["matches"] == second["matches"]
    assert first["standings"] == second["standings"]
    assert len(first["matches"]) == 55
    assert not any(match["forfeit"] for match in first["matches"])
