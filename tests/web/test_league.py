"""`throwdown tournament --live`."""

import contextlib
import json
import os
import pickle
import re
import signal
import socket
import subprocess
import sys
from unittest import mock
from urllib.parse import urlsplit

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from tests.cli.running import throwdown
from tests.pages import PHONE, in_view, open_page, press, scrolls_sideways, seen_texts, serving, shown_score
from tests.tournament.players import scripted, wait_until
from throwdown.tournament import play_tournament
from throwdown.tournament.results.live_standings import LiveStandings
from throwdown.web.league import News, create_league_app

GATED_BOT = """
import os, time
from throwdown import Move, Player

class Waiter(Player):
    def choose(self):
        while self.match.opponent == "random" and not os.path.exists(os.environ["GATE_FILE"]):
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


def league_app(folder, *arguments, news=None, **settings):
    """The app of a tournament that has played all its matches, and that tournament. Its report is left blank."""
    started = []
    with mock.patch("throwdown.tournament.results.storage.outputs.tournament_report", return_value=[]):
        tournament = play_tournament(
            *arguments,
            **settings,
            seed=0,
            out=folder,
            on_start=lambda *state: started.append(pickle.dumps(LiveStandings(*state))),
        )
    return create_league_app(pickle.loads(started[0]), news or News()), tournament


def is_served(address):
    try:
        return httpx.get(address, trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_a_resumed_league_fills_on_the_wall_and_in_a_pocket(browser, tmp_path, monkeypatch):
    gate, bot, out = tmp_path / "gate", tmp_path / "waiter.py", tmp_path / "out"
    monkeypatch.setenv("GATE_FILE", str(gate))
    bot.write_text(GATED_BOT)
    assert throwdown("tournament", *PLAYERS, *SETTINGS, "--matches", 2, "--out", out).code == 0
    with (
        live(*PLAYERS, bot, *SETTINGS, "--out", out, "--resume") as (process, address),
        open_page(browser, address) as wall,
        open_page(browser, address, PHONE) as phone,
    ):
        expect(wall.locator("#progress-text")).to_have_text("8 of 12 played")
        assert in_view(wall, "#standings td, #heat-map td, #latest a")
        expect(wall.locator("#awaited")).to_contain_text(
            re.compile(r"Waiting for (Waiter against random|random against Waiter), for \d+ s")
        )
        names = wall.locator("#heat-map tbody th").all_inner_texts()
        cell = 'td[data-row="{}"][data-column="{}"]'.format
        wall.focus(cell(0, 0))
        for key in ["ArrowDown"] * names.index("Waiter") + ["ArrowRight"] * names.index("random") + ["Enter"]:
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
        expect(phone.locator("#latest a:focus")).to_have_attribute("href", re.compile("opponent=paper&match=2"))
        expect(wall.locator("#verdict")).not_to_be_empty()
        expect(wall.locator(".seat .name")).to_have_text(["Waiter", "random"])
        wall.keyboard.press("Escape")
        expect(wall.locator("#progress-text")).to_have_text("Final: 12 played")
        expect(wall.locator("#awaited")).to_be_empty()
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
        assert address.startswith("http://127.0.0.1:")
        assert httpx.get(f"{address}api/league", timeout=120, trust_env=False).json()["total"] == 5
    wait_until(lambda: not is_served(address))


def test_on_another_host_and_after_ctrl_c_it_says_how_to_go_on(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("GATE_FILE", str(tmp_path / "gate"))
    (bot := tmp_path / "waiter.py").write_text(GATED_BOT)
    arguments = bot, "paper", "random", *SETTINGS, "--matches", 1
    with live(*arguments, "--host", "127.0.0.2") as (process, address):
        assert address.startswith("http://127.0.0.2:")
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            wait_until(lambda: client.get("api/league").json()["played"] == 2)
            assert client.get("api/league", headers={"host": "example.test"}).status_code == 400
            assert client.post("api/matches", json={}).status_code == 405
        os.killpg(process.pid, signal.SIGINT)
        notes = process.communicate()[1]
    assert (process.returncode, "2 of 3 matches are kept" in notes) == (130, True)
    (tmp_path / "gate").touch()
    resumed = throwdown("tournament", *arguments, *notes.partition("same command with ")[2].split())
    assert "2 stored, 1 to play" in resumed.err
    assert resumed.json == throwdown("tournament", *arguments).json


def test_forfeits_are_marked_and_an_open_replay_follows_a_resume(browser, tmp_path):
    def app(script, **resuming):
        field = [scripted(f"runs/a-long-run/champion@{steps}", "R") for steps in (16000, 32000)]
        return league_app(tmp_path, [*field, scripted("shaky", script)], "classic:rounds=3", matches=1, **resuming)[0]

    with contextlib.ExitStack() as first_run:
        address = first_run.enter_context(serving(app([0, ValueError("no idea")])))
        with open_page(browser, address, PHONE) as page:
            expect(page.locator("#standings a.badge")).to_have_text("2 forfeited")
            assert in_view(page, "#standings td")
            assert [page.locator(f"#heat-map .{mark}").count() for mark in ("forfeited", "awarded")] == [2, 2]
            assert page.locator("#latest bdi.forfeiter").all_inner_texts() == ["shaky"] * 2
            for names in ("#standings .clip", "#heat-map tbody .fit"):
                assert [seen[-5:] for seen in seen_texts(page, names)] == ["16000", "32000", "shaky"]
            press(page, "#standings a.badge")
            expect(page.locator("#faults")).to_contain_text("shaky forfeits in round 2: ValueError: no idea")
            first_run.close()
            with serving(app("P", resume=True, replay_forfeits=True), urlsplit(address).port):
                expect(page.locator("#verdict")).to_have_text("shaky wins.")
                assert shown_score(page) == (3, 0)


def test_a_port_in_use_stops_it_before_anything_is_stored(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = throwdown("tournament", *PLAYERS, "--out", tmp_path / "out", "--live", "--port", taken.getsockname()[1])
    assert (ran.code, "choose another --port" in ran.err, (tmp_path / "out").exists()) == (2, True, False)


@pytest.mark.parametrize("option", [("--port", 9000), ("--host", "127.0.0.2")])
def test_an_address_without_live_is_refused(option):
    ran = throwdown("tournament", *PLAYERS, *option)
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


def test_the_cross_table_keeps_to_its_caption_and_the_latest_results_can_be_read(browser, tmp_path):
    names = ["generous-tit-for-tat", "grumpy-defector", "win-stay-lose-shift"]
    app, _ = league_app(tmp_path, list(map(scripted, names, "RPP")), "classic:rounds=1000", matches=2)
    reverse = """() => {
        const { rows, columns, cells } = league.table;
        const back = list => list.toReversed();
        const table = { rows: back(rows), columns: back(columns), cells: back(cells.map(back)) };
        heatMap.draw(table, heatScale(table, league.rules));
    }"""
    with serving(app) as address, open_page(browser, address) as page:
        page.set_viewport_size({"width": 1280, "height": 720})
        expect(page.locator("#latest a")).to_have_count(4)
        page.evaluate("fitNames()")
        assert set(seen_texts(page, "#latest bdi")) == set(names)

        headings, cell = page.locator("#heat-map tbody th"), 'td[data-row="0"][data-column="2"]'
        order = headings.all_text_contents()
        page.focus('#heat-map [tabindex="0"]')
        page.hover(cell)
        page.evaluate(reverse)
        assert headings.all_text_contents() == order
        page.mouse.move(0, 0)
        expect(headings).to_have_text(order[::-1])
        assert page.locator("#readout bdi").all_text_contents() == [order[0], order[2]]
        page.keyboard.press("Enter")
        expect(page.locator(".seat .name")).to_have_text([order[0], order[2]])


def test_a_large_league_moves_in_slices_and_is_final_at_once(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("throwdown.web.league.WORK_SECONDS", 0)
    news = News()
    app, _ = league_app(tmp_path, PLAYERS, "classic:rounds=1", matches=100, news=news)
    with serving(app) as address, open_page(browser, address) as page:
        expect(page.locator("#progress-text")).to_have_text(re.compile(r"^[1-9] of 300 played"))
        monkeypatch.setattr("throwdown.web.league.REST_SECONDS", 1000)
        expect(page.locator("#progress-text")).not_to_have_text(page.inner_text("#progress-text"))
        news.played = 250
        expect(page.locator("#progress-text")).to_have_text("250 of 300 played")
        news.finished = True
        expect(page.locator("#progress-text")).to_have_text("Final: 300 played")
