"""`throwdown ui`, in headless Chromium."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.agents.random_agents import save_untrained_agent

HOSTILE_NAME = "<script>alert(1)</script>.safetensors"
SHORT_DYNAMITE = "dynamite:target=20,sticks=2"
# The first match with a player may have to compile it.
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ui")
    save_untrained_agent(folder / HOSTILE_NAME)
    program = "import sys, throwdown.cli; sys.exit(throwdown.cli.main())"
    command = [sys.executable, "-c", program, "ui", HOSTILE_NAME, "--port", "0", "--rules", SHORT_DYNAMITE]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


@pytest.fixture
def page(browser, address):
    trouble = []
    with browser.new_page() as page:
        for event in ("dialog", "pageerror"):
            page.on(event, lambda detail: trouble.append(detail))
        page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
        page.goto(address)
        yield page
    assert trouble == []


def start(page, first, second, rules="classic", rounds=None):
    page.select_option("#rules", label=rules)
    page.select_option("#first", label=first)
    page.select_option("#second", label=second)
    if rounds:
        page.fill("#rounds", str(rounds))
    page.click("#start")
    expect(page.locator(".name")).to_have_text([first, second])


def test_watching_a_match_with_a_pause(page):
    start(page, "paper", "queue")
    expect(page.locator("#played")).not_to_have_text("0")
    page.keyboard.press("Space")
    expect(page.locator("#pause")).to_have_text("Resume")
    page.fill("#speed", "9")
    page.wait_for_timeout(800)
    assert int(page.inner_text("#played")) < 100
    page.click("#pause")
    expect(page.locator("#verdict")).to_have_text("queue wins.")
    expect(page.locator(".score")).to_have_text(["334", "666"])
    expect(page.locator(".second .bar")).to_have_js_property("position", 0.666)
    expect(page.locator("#pot-box")).to_be_hidden()


def test_playing_dynamite_by_keyboard_and_mouse(page):
    start(page, "You", "rock", SHORT_DYNAMITE)
    page.keyboard.type("rxR")
    expect(page.locator("#pot")).to_have_text("3")
    page.keyboard.type("dddw")
    expect(page.locator(".score")).to_have_text(["4", "1"])
    expect(page.locator(".sticks")).to_have_text(["Sticks left: 0", "Sticks left: 2"])
    expect(page.get_by_role("button", name="Dynamite")).to_be_disabled()
    page.get_by_role("button", name="Paper").click()
    expect(page.locator("#played")).to_have_text("6")


def test_an_agent_shows_what_it_expected_and_its_name_stays_text(page):
    start(page, "You", HOSTILE_NAME, rounds=2)
    expect(page.locator(".second .forecast")).to_be_hidden()
    page.keyboard.press("s")
    expect(page.locator(".second .expected .came")).to_contain_text("Scissors")
    expect(page.locator(".second .expected .chance")).to_have_count(3)
    assert page.locator("body script").count() == 0


def test_a_refusal_is_shown(page):
    page.select_option("#rules", "classic")
    page.select_option("#second", "roshambo:greenberg")
    page.fill("#rounds", "20000")
    page.click("#start")
    expect(page.locator("#notice")).to_contain_text("plays at most 10,000 rounds")
