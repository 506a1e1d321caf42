"""`throwdown tournament --live`."""

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from tests.cli.running import throwdown
from tests.pages import PHONE, in_view, open_page, press, scrolls_sideways, serving, shown_score
from tests.tournament.players import scripted, wait_until
from throwdown.tournament import play_tournament
from throwdown.tournament.live_standings import LiveStandings
from throwdown.web.league import create_league_app

GATED_BOT = """
import os, time
from throwdown import Move, Player

class Waiter(Player):
    def choose(self):
        while self.match.opponent == "rock" and not os.path.exists({gate!r}):
            time.sleep(0.05)
        return Move.SCISSORS
"""
PLAYERS = ["paper", "random", "rock"]
SETTINGS = ["-m", "40", "--seed", "3", "--workers", "1", "--in-process", "--json"]


@contextlib.contextmanager
def live(*arguments):
    """Gives the process and its address."""
    command = [sys.executable, "-m", "throwdown", "tournament", *map(str, arguments), "--live", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, start_new_session=True) as process:
        try:
            yield process, next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            process.kill()


def league_app(folder, *arguments, **settings):
    """The app of a tournament that has played all its matches, and that tournament."""
    started = []
    tournament = play_tournament(
        *arguments, **settings, seed=0, out=folder, on_start=lambda *state: started.append(LiveStandings(*state))
    )
    return create_league_app(started[0], threading.Event()), tournament


def is_served(address):
    try:
        return httpx.get(address, trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_a_resumed_league_fills_on_the_wall_and_in_a_pocket(browser, tmp_path):
    gate, bot, out = tmp_path / "gate", tmp_path / "waiter.py", tmp_path / "out"
    bot.write_text(GATED_BOT.format(gate=str(gate)))
    assert throwdown("tournament", *PLAYERS, *SETTINGS, "--matches", 2, "--out", out).code == 0
    with (
        live(*PLAYERS, bot, *SETTINGS, "--out", out, "--resume") as (process, address),
        open_page(browser, address) as wall,
        open_page(browser, address, PHONE) as phone,
    ):
        expect(wall.locator("#progress-text")).to_have_text("10 of 12 played")
        assert in_view(wall, "#standings td, #heat-map td, #latest a")
        names = wall.locator("#heat-map tbody th").all_inner_texts()
        cell = 'td[data-row="{}"][data-column="{}"]'.format
        wall.focus(cell(0, 0))
        for key in ["ArrowDown"] * names.index("Waiter") + ["ArrowRight"] * names.index("rock") + ["Enter"]:
            wall.keyboard.press(key)
        expect(wall.locator("#trouble")).to_have_text("This match has not been played yet.")

        press(phone, cell(names.index("rock"), names.index("paper")))
        phone.reload()
        expect(phone.locator("#verdict")).to_have_text("paper wins.")
        assert shown_score(phone) == (0, 40)
        assert in_view(phone, "#play, .score, #close")
        press(phone, "#play")
        expect(phone.locator("#verdict")).to_be_empty()
        press(phone, "#close")
        expect(phone).to_have_url(address)
        assert not scrolls_sideways(phone)

        phone.focus("#latest a")
        phone.keyboard.press("Tab")
        gate.touch()
        expect(phone.locator("#latest a:focus")).to_have_attribute("href", re.compile("rock"))
        expect(wall.locator("#verdict")).to_have_text("rock wins.")
        wall.keyboard.press("Escape")
        expect(wall.locator("#progress-text")).to_have_text("Final: 12 played")
        ranked = wall.locator("#standings .name b").all_inner_texts()
        press(wall, "#report")
        expect(wall.locator("#verdict")).not_to_be_empty()

        os.killpg(process.pid, signal.SIGINT)
        printed, notes = process.communicate()
    assert (process.returncode, "Traceback" in notes) == (0, False)
    assert json.loads(printed) == throwdown("tournament", *PLAYERS, bot, *SETTINGS, "--matches", 2).json
    assert ranked == [standing["player"] for standing in json.loads(printed)["standings"]]


def test_it_needs_no_folder_and_its_server_goes_with_it(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with live("rock", "paper", *SETTINGS) as (_, address):
        assert httpx.get(f"{address}api/league", timeout=120, trust_env=False).json()["total"] == 5
    wait_until(lambda: not is_served(address))


def test_a_port_in_use_stops_it_before_anything_is_stored(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = throwdown("tournament", *PLAYERS, "--out", tmp_path / "out", "--live", "--port", taken.getsockname()[1])
    assert (ran.code, "choose another --port" in ran.err, (tmp_path / "out").exists()) == (2, True, False)


def test_a_port_without_live_is_refused():
    ran = throwdown("tournament", *PLAYERS, "--port", 9000)
    assert (ran.code, "add --live" in ran.err) == (2, True)


@pytest.mark.parametrize("ranking", ["league", "score", "rounds"])
def test_the_live_standings_end_as_the_tournaments(tmp_path, ranking):
    players = ["random", "rock", "rock", "cycle", scripted("crash", [ValueError()])]
    app, tournament = league_app(tmp_path, players, "classic:rounds=9", ranking=ranking)
    with (tmp_path / "matches.jsonl").open("a") as log:
        log.write('{"players": ["half a line')
    client = TestClient(app, base_url="http://127.0.0.1")
    league, keys = client.get("/api/league").json(), ("rank", "player", "won", "drawn", "lost", "forfeits")
    expected = [standing.to_json() for standing in tournament.standings]
    assert [[row[key] for key in keys] for row in league["standings"]] == [
        [row[key] for key in keys] for row in expected
    ]
    assert league["played"] == league["total"] == 50
    assert client.get("/api/league", headers={"host": "example.test"}).status_code == 400
    for missing in ({"opponent": "nobody", "match": 1}, {"opponent": "cycle", "match": 0}):
        assert client.get("/api/league/match", params={"player": "rock", **missing}).status_code == 400


@pytest.mark.parametrize("players", [9, 25])
def test_a_whole_field_fits_on_the_wall(browser, tmp_path, players):
    field = [scripted(f"a-rather-long-name-{number}", "RPS"[number % 3]) for number in range(players)]
    app, _ = league_app(tmp_path, field, "classic:rounds=1", matches=1)
    with serving(app) as address, open_page(browser, address) as page:
        expect(page.locator("#standings tbody tr")).to_have_count(players)
        overflow = "box => box.scrollWidth - box.clientWidth + box.scrollHeight - box.clientHeight"
        assert [box.evaluate(overflow) for box in page.locator("main .scroll").all()] == [0, 0]
