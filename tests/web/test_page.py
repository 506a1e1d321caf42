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
from tests.formats.bots import PAPER, write
from tests.pages import (
    LANDSCAPE,
    PHONE,
    PROJECTOR,
    circle_game,
    in_view,
    open_page,
    place_of,
    press,
    scrolls_sideways,
    seen_texts,
    serving,
    tap,
    tape,
)
from tests.tournament.players import scripted
from throwdown import Move, Player
from throwdown.agents.entrant import load_entrant
from throwdown.formats import LoadOptions
from throwdown.game.rules import parse_rules
from throwdown.web.app import create_app
from throwdown.web.menu import Menu

HOSTILE_NAME = "<script>alert(1)</script>"
SHORT_DYNAMITE = "dynamite:target=20,sticks=2"
SWEPT = [f"runs/long-sweep/network.hidden={size}/seed-1@32000" for size in (16, 64)]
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
    players += [scripted(name, "R") for name in SWEPT]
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
    for selector, name in {"#first": first, "#second": second}.items():
        page.select_option(
            selector, page.locator(f"{selector} option").get_by_text(name, exact=True).first.get_attribute("value")
        )
    if rounds:
        page.fill("#rounds", str(rounds))
    press(page, "#start")
    expect(page).not_to_have_url(before)
    expect(page.locator(".name")).to_have_text([first, second])


def played(page, rounds):
    expect(page.locator("#played")).to_have_text(str(rounds))


def test_the_command_names_a_hung_bot_that_holds_up_others_and_still_stops(browser, tmp_path):
    bots = {"hangs.py": "import time\ndef player(previous): time.sleep(999)", "fine.py": PAPER}
    write(tmp_path, bots)
    command = [sys.executable, "-m", "throwdown", "ui", "cycle:moves=PS", *bots, "--port", "0", "--in-process"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            with open_page(browser, address) as page, open_page(browser, address, PHONE) as other:
                start(page, "You", "cycle:moves=PS")
                page.keyboard.type("ss")
                expect(page.locator(".score")).to_have_text(["1.5", "0.5"])
                start(other, "You", "fine")
                start(page, "You", "hangs")
                page.keyboard.press("r")
                expect(page.locator("#notice")).to_have_text("Waiting for hangs to start.")
                other.keyboard.press("r")
                expect(other.locator("#notice")).to_contain_text("Waiting for hangs to answer in another match")
                with other.expect_response("**/api/matches", timeout=120_000) as refused:
                    press(other, "#start")
                assert '"hangs" has not answered' in refused.value.json()["error"]
            server.terminate()
            assert server.wait(60) == -signal.SIGTERM
        finally:
            server.kill()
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
        assert in_view(page, "#keys button, .score, .sticks span, #pot, #notice, #tape .tile, #legend li")
        assert "Waterbomb beats \u2068dynamite" in page.inner_text("#legend")
        assert not scrolls_sideways(page)
        assert page.locator("#tape .icon").first.bounding_box()["width"] >= 24
        assert page.locator("#keys button").first.bounding_box()["height"] >= 44
        page.set_viewport_size(LANDSCAPE)
        assert in_view(page, "#keys button, .score, .sticks span, #pot, #legend li")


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
    menu = Menu([], parse_rules(circle_game("circle", 25, "throw")))
    with serving(create_app(menu)) as address:
        port = urlsplit(address).port
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        with serving(create_app(menu), port):
            page.goto(address)
            start(page, "You", "always", "circle:rounds=50")
            tap(page, "#keys [aria-label='Throw 2']")
            expect(page.locator(".score")).to_have_text(["2.5", "0"])
            assert tape(page, "second") == ["Throw 1"]
            assert page.locator("#keys button").count() == 25
            assert in_view(page, "#keys button, .score, #legend li:first-child")
            assert min(page.locator("#keys button").first.bounding_box()[side] for side in ("width", "height")) >= 44
            page.set_viewport_size(LANDSCAPE)
            assert in_view(page, "#keys button, .score")
            assert seen_texts(page, "#keys .fit") == [f"Throw {number}" for number in range(1, 26)]
        with serving(create_app(menu), port):
            tap(page, "#keys button")
            expect(page.locator("#notice")).to_contain_text("has been restarted")


def test_two_tabs_share_a_match_and_neither_harms_it(browser, address, page):
    start(page, "You", "rock")
    page.keyboard.press("p")
    played(page, 1)
    with open_page(browser, address, PHONE) as other:
        other.goto(page.url)
        played(other, 1)
        other.route("**/*since=*", lambda route: route.abort())
        page.keyboard.press("p")
        played(page, 2)
        other.keyboard.press("s")
        played(other, 3)
        played(page, 3)
        assert tape(page, "first") == tape(other, "first") == ["Paper", "Paper", "Scissors"]
        other.unroute_all()

        start(other, "You", "paper")
        page.keyboard.press("r")
        played(page, 4)
        other.go_back()
        expect(other).to_have_url(address)
        expect(other.locator("#board")).to_be_hidden()
        other.go_forward()
        expect(other.locator("#name-1")).to_be_visible()
        other.goto(f"{address}#unknown")
        expect(other.locator("#notice")).to_contain_text("unknown to the server")
        expect(other.locator("#board")).to_be_hidden()


def test_tiny_payoffs_are_not_rounded_away_and_the_menu_follows_a_renamed_class(browser, tmp_path):
    tiny = {"name": "tiny", "moves": ["up", "down"], "payoffs": [[0.001, -0.002], [0.003, 0]], "rounds": 3}
    source = "from throwdown import Player\nclass {}(Player):\n    def choose(self): return 0\n"
    (bot := tmp_path / "mine.py").write_text(source.format("Old"))
    app = create_app(Menu(["rock", "paper", bot], parse_rules(tiny), LoadOptions(in_process=True)))
    with serving(app) as address, open_page(browser, address) as page:
        start(page, "You", "always", "tiny:rounds=3")
        page.keyboard.type("uud")
        expect(page.locator(".score")).to_have_text(["0.005", "0"])
        assert page.inner_text("#verdict") == "You gained 0.005 (0.001667 a round), and always gained 0 (0 a round)."
        assert page.locator(".first .bar").evaluate("bar => bar.position") == pytest.approx(11 / 15)

        page.select_option("#rules", "classic")
        page.select_option("#second", label="Old")
        bot.write_text(source.format("New"))
        page.click("#start")
        expect(page.locator("#second")).to_have_value("yours:New")
        bot.write_text(source.format("One") + source.format("Other"))
        page.click("#start")
        expect(page.locator("#second")).to_have_js_property("selectedIndex", -1)
        expect(page.locator("#notice")).to_have_text('"New" is no longer in mine.py; it has One, Other.')


def test_a_class_in_a_folder_is_followed_when_its_file_is_broken_and_mended(browser, tmp_path):
    source = "from throwdown import Player\nclass Mine(Player){}\n    def choose(self): return 0\n"
    (bot := tmp_path / "bot.py").write_text(source.format(":"))
    app = create_app(Menu([tmp_path], parse_rules("classic"), LoadOptions(in_process=True)))
    with serving(app) as address, open_page(browser, address) as page:
        expect(page.locator("#second")).to_have_value("yours:Mine")
        for colon, name, outcome in ("", "bot", "SyntaxError"), (":", "Mine", "Paper"):
            bot.write_text(source.format(colon))
            page.click("#start")
            expect(page.locator("#second")).to_have_value(f"yours:{name}")
            page.keyboard.press("p")
            expect(page.locator(".first .thrown" if colon else "#faults")).to_contain_text(outcome)


def test_start_asks_before_a_persons_match_is_lost_and_other_rules_swap_nobody(page):
    start(page, "You", "rock")
    page.evaluate("() => { asked = []; confirm = (question) => !asked.push(question) }")
    start(page, "You", "paper")
    page.keyboard.type("ss")
    played(page, 2)
    page.click("#start")
    assert page.evaluate("asked") == ["Give up your match after 2 rounds, and start a new one?"]
    page.click("#keys [value=S]")
    played(page, 3)

    page.select_option("#rules", "dilemma")
    expect(page.locator("#notice")).to_have_text("paper cannot play these rules. Choose another player.")
    expect(page.locator("#second")).to_have_js_property("selectedIndex", -1)
    page.select_option("#rules", "hundred")
    expect(page.locator("#second")).to_have_value("paper")


def test_a_pause_holds_in_every_tab(browser, page):
    start(page, "paper", "rock")
    with open_page(browser, page.url, PHONE) as other:
        expect(other.locator("#pause")).to_have_text("Pause")
        page.click("#pause")
        expect(other.locator("#pause")).to_have_text("Resume")
        stopped = other.inner_text("#played")
        played(page, stopped)
        late = "() => ask('POST', `matches/${current.report.key}/rounds`, { count: 5 }).then(report => report.played)"
        assert other.evaluate(late) == int(stopped)
        press(other, "#pause")
        expect(page.locator("#pause")).to_have_text("Pause")
        expect(page.locator("#played")).not_to_have_text(stopped)


def test_on_a_phone_long_names_keep_what_differs_and_the_dilemma_says_who_gained_what(browser, address):
    with open_page(browser, address, PHONE) as page:
        start(page, *SWEPT, rounds=1)
        labels = [
            page.eval_on_selector(each, "list => list.selectedOptions[0].label") for each in ("#first", "#second")
        ]
        for seen in (seen_texts(page, ".seat .name"), labels):
            assert ["=16" in seen[0], "=64" in seen[1], "…" in seen[0]] == [True] * 3, seen
        names = [f"runs/{run}/checkpoints/champion@{steps}" for run in "ab" for steps in (16000, 160000, 32000)]
        cut = "names => names.map(name => shownOf(shortened(name, names, shown => shown.length <= 13)))"
        for name, shown in zip(names, page.evaluate(cut, names), strict=True):
            assert (name[4:6] in shown, shown.endswith(name.partition("@")[2])) == (True, True), shown

        start(page, "You", "tit-for-tat", "dilemma", rounds=3)
        page.keyboard.type("cdc")
        expect(page.locator("#ending")).to_have_text(
            "You gained 8 (2.667 a round), and tit-for-tat gained 8 (2.667 a round)."
        )
        assert page.locator("#legend td").all_inner_texts() == ["3, 3", "0, 5", "5, 0", "1, 1"]
        assert page.inner_text("#legend .came") == "0, 5"
        assert page.locator("#tape .tile b").all_inner_texts() == ["0", "+5", "+5", "0", "+3", "+3"]
        assert in_view(page, "#keys button, #legend td, #tape .tile")
        assert not re.search("won|wins|beats|Ahead|Level", page.inner_text("#board"))
        assert page.locator(".won, .lost, .drew").count() == 0
