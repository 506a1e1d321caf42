"""`throwdown ui`, in a browser."""

import re
import signal
import subprocess
import sys
import threading
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.agents.random_agents import save_untrained_agent
from tests.pages import (
    PHONE,
    PROJECTOR,
    SIXTEEN_MOVES,
    in_view,
    open_page,
    place_of,
    press,
    scrolls_sideways,
    serving,
    tap,
    tape,
)
from tests.tournament.players import scripted
from throwdown import Move, Player
from throwdown.agents.entrant import load_entrant
from throwdown.game.rules import parse_rules
from throwdown.web.app import create_app
from throwdown.web.menu import Menu

HOSTILE_NAME = "<script>alert(1)</script>"
SHORT_DYNAMITE = "dynamite:target=20,sticks=2"
RELEASE_HUNG = threading.Event()
both_screens = pytest.mark.parametrize("screen", [PHONE, PROJECTOR], ids=["phone", "projector"])


class Hung(Player):
    def choose(self):
        RELEASE_HUNG.wait()
        return Move.ROCK


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    agent = load_entrant(save_untrained_agent(tmp_path_factory.mktemp("ui") / "a.safetensors"), HOSTILE_NAME, {})
    players = [agent, Hung, scripted("muddled", [Move.ROCK, "lizard", Move.PAPER])]
    with serving(create_app(Menu(players, parse_rules(SHORT_DYNAMITE)))) as address:
        yield address
        RELEASE_HUNG.set()


@pytest.fixture
def page(browser, address):
    with open_page(browser, address) as page:
        yield page


def start(page, first, second, rules="classic", rounds=None):
    before = page.url
    page.select_option("#rules", label=rules)
    page.select_option("#first", label=first)
    page.select_option("#second", label=second)
    if rounds:
        page.fill("#rounds", str(rounds))
    press(page, "#start")
    expect(page).not_to_have_url(before)
    expect(page.locator(".name")).to_have_text([first, second])


def played(page, rounds):
    expect(page.locator("#played")).to_have_text(str(rounds))


def test_the_command_serves_the_page_until_ctrl_c(browser):
    command = [sys.executable, "-m", "throwdown", "ui", "cycle:moves=PS", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            with open_page(browser, server.stdout.readline().strip()) as page:
                start(page, "You", "cycle:moves=PS")
                page.keyboard.type("ss")
                expect(page.locator(".score")).to_have_text(["1.5", "0.5"])
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


def test_a_watched_match_outlasts_a_pause_a_reload_and_failed_requests(page):
    start(page, "paper", "queue")
    expect(page.locator("#played")).not_to_have_text("0")
    page.keyboard.press("Space")
    page.fill("#speed", "9")
    page.reload()
    expect(page.locator("#pause")).to_have_text("Resume")
    assert 0 < int(page.inner_text("#played")) < 100
    page.route("**/rounds", lambda route: route.abort())
    page.click("#pause")
    expect(page.locator("#notice")).to_contain_text("not answering")
    page.unroute("**/rounds")
    expect(page.locator("#verdict")).to_have_text("queue wins.")
    expect(page.locator(".score")).to_have_text(["334", "666"])
    expect(page.locator(".second .bar")).to_have_js_property("position", 0.666)
    expect(page.locator("#pot-box")).to_be_hidden()
    expect(page.locator("#notice")).to_be_empty()


@both_screens
def test_playing_dynamite(browser, address, screen):
    with open_page(browser, address, screen) as page:
        start(page, "You", "rock", SHORT_DYNAMITE)
        for letter in "RRDDD":
            tap(page, f"#keys [value={letter}]", force=True) if screen is PHONE else page.keyboard.press(letter.lower())
        expect(page.locator("#notice")).to_have_text("You have no dynamite left.")
        expect(page.locator(".score")).to_have_text(["4", "0"])
        expect(page.locator(".sticks")).to_have_text(["Sticks left: 0", "Sticks left: 2"])
        expect(page.get_by_role("button", name="Dynamite")).to_be_disabled()
        assert page.evaluate("scrollY") == 0
        assert in_view(page, "#keys button, .score, .sticks span, #pot, #notice, #tape .tile")
        assert not scrolls_sideways(page)
        assert page.locator("#tape .icon").first.bounding_box()["width"] >= 24
        assert page.locator("#keys button").first.bounding_box()["height"] >= 44


@both_screens
def test_the_buttons_stay_put_through_a_forecast_a_verdict_and_a_wait(browser, address, screen):
    with open_page(browser, address, screen) as page:
        start(page, "You", HOSTILE_NAME, rounds=2)
        place = place_of(page, "#keys")
        expect(page.locator(".forecast.second")).to_be_hidden()
        for round_number in (1, 2):
            assert page.inner_text("#seed-used") == ""
            press(page, "#keys [value=S]")
            played(page, round_number)
            assert place_of(page, "#keys") == place
        expect(page.locator(".second .expected .came")).to_contain_text("Scissors")
        expect(page.locator("#seed-used")).to_have_text(re.compile(r"seed \d+"))
        assert page.locator("body script").count() == 0

        start(page, "You", "Hung")
        press(page, "#keys [value=S]")
        expect(page.locator("#notice")).to_have_text("Waiting for Hung to start.")
        assert place_of(page, "#keys") == place
        start(page, "You", "rock")
        press(page, "#keys [value=P]")
        played(page, 1)


def test_a_held_key_is_one_throw_and_a_losing_one_is_legible(page):
    start(page, "You", "paper", SHORT_DYNAMITE)
    for key in ("d", "Enter"):
        page.focus("#keys [value=S]")
        for _ in range(4):
            page.keyboard.down(key)
        page.keyboard.up(key)
    page.keyboard.press("r")
    expect(page.locator(".first .thrown")).to_have_text("Rock")
    assert tape(page, "first") == ["Dynamite", "Scissors", "Rock"]

    style = "(each, name) => getComputedStyle(each)[name]"
    for icon in page.locator("#tape .lost, #tape .lost .icon").all():
        assert icon.evaluate(style, "opacity") == "1"
        ink, paper = icon.evaluate(style, "color"), page.locator("#tape").evaluate(style, "backgroundColor")
        assert (luminance(ink) + 0.05) / (luminance(paper) + 0.05) >= 4.5


def luminance(colour):
    """As WCAG 2 defines it."""
    shares = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_a_persons_match_outlasts_a_refused_start_back_and_a_lost_answer(page, address):
    start(page, "You", "rock")
    page.keyboard.type("pp")
    played(page, 2)
    page.select_option("#second", "roshambo:greenberg")
    page.fill("#rounds", "20000")
    page.click("#start")
    expect(page.locator("#notice")).to_contain_text("plays at most 10,000 rounds")
    page.keyboard.press("s")
    played(page, 3)

    page.goto(f"{address}?elsewhere")
    page.go_back()
    played(page, 3)
    page.evaluate("""() => {
        const real = fetch;
        fetch = (...request) => ((fetch = real), real(...request).then(() => Promise.reject(new TypeError())));
    }""")
    page.click("#keys [value=R]")
    page.click("#keys [value=P]")
    expect(page.locator(".first .thrown")).to_have_text("Paper")
    assert tape(page, "first") == ["Paper", "Paper", "Scissors", "Rock", "Paper"]


def test_an_invalid_move_and_a_margin_are_explained(page):
    start(page, "muddled", "rock", "hundred", rounds=3)
    played(page, 3)
    assert tape(page, "first") == ["Rock", "Invalid move", "Paper"]
    start(page, "paper", "rock", "kaggle", rounds=2)
    expect(page.locator("#ending")).to_have_text("The match is drawn. A win takes a lead of 20, and the lead was 2.")


def test_a_game_from_a_file_on_a_phone_and_then_a_restart(browser):
    menu = Menu([], parse_rules(SIXTEEN_MOVES))
    with serving(create_app(menu)) as address:
        port = urlsplit(address).port
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        with serving(create_app(menu), port):
            page.goto(address)
            start(page, "You", "always", "sixteen:rounds=50")
            tap(page, "#keys [aria-label='Move 2']")
            expect(page.locator(".score")).to_have_text(["2.5", "0"])
            assert tape(page, "second") == ["Move 1"]
            assert page.locator("#keys button").count() == 16
            assert in_view(page, "#keys button, .score")
        with serving(create_app(menu), port):
            tap(page, "#keys button")
            expect(page.locator("#notice")).to_contain_text("has been restarted")
