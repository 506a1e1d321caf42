"""Opening pages in a browser, and measuring what they show."""

import contextlib
import functools
import threading

import uvicorn
from playwright.sync_api import expect

from tests.tournament.players import wait_until
from throwdown.web.loopback import address_of, listen

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
LANDSCAPE = {"width": 720, "height": 340}
"""The phone on its side, under the browser's own bar."""
PROJECTOR = {"viewport": {"width": 1920, "height": 1080}}


def circle_game(name, count, word="move"):
    """Each move beats the one before it, for 2.5 points."""
    moves = [f"{word} {number}" for number in range(1, count + 1)]
    beats = {move: {moves[place - 1]: 2.5} for place, move in enumerate(moves)}
    return {"name": name, "moves": moves, "beats": beats, "rounds": 50}


SIXTEEN_MOVES = circle_game("sixteen", 16)

# The first match with a player may have to compile it.
expect.set_options(timeout=120_000)


@functools.cache
def _window(browser, is_phone):
    """One for each screen, since a new window costs the browser more than most tests do."""
    return browser.new_page(**PHONE if is_phone else PROJECTOR)


@contextlib.contextmanager
def open_page(browser, address, screen=PROJECTOR):
    """It must raise no error and no alert, and load nothing from anywhere else. Its questions are answered yes."""
    page, home, trouble = _window(browser, screen is PHONE), address.partition("#")[0], []
    listeners = {
        "dialog": lambda dialog: dialog.accept() if dialog.type == "confirm" else trouble.append(dialog),
        "pageerror": lambda error: trouble.append(error),
        "request": lambda request: request.url.startswith((home, "data:")) or trouble.append(request.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    try:
        page.goto(address)
        yield page
    finally:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        page.unroute_all()
        page.goto("about:blank")
        page.set_viewport_size(screen["viewport"])
    assert not trouble, list(map(str, trouble))


@contextlib.contextmanager
def serving(app, port=0):
    """Gives the address."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    with listen(port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        address = address_of(listener)
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield address
        finally:
            server.should_exit = True
            thread.join()


def press(page, selector):
    """With a finger on a phone, and otherwise from the keyboard."""
    if page.viewport_size == PHONE["viewport"]:
        tap(page, selector)
    else:
        page.press(selector, "Enter")


def tap(page, selector, **options):
    # Playwright sends Firefox no touches.
    is_firefox = page.context.browser.browser_type.name == "firefox"
    (page.click if is_firefox else page.tap)(selector, **options)


def in_view(page, selector):
    """Whether all that it matches is there, and wholly on the screen."""
    return page.eval_on_selector_all(
        selector,
        """found => found.length > 0 && found.map(each => each.getBoundingClientRect()).every(box =>
            box.height > 0 && box.top > -1 && box.left > -1
            && box.bottom < innerHeight + 1 && box.right < innerWidth + 1)""",
    )


def seen_texts(page, selector):
    """What is left to see of each name that it matches. None may be clipped by its box as well."""
    return page.eval_on_selector_all(
        selector,
        """boxes => boxes.map(box => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 4
            ? "clipped"
            : [...box.childNodes].map(part => part.className === "cut" ? "…" : part.textContent).join(""))""",
    )


def place_of(page, selector):
    """Its box within the page, wherever that is scrolled to."""
    return page.eval_on_selector(selector, "box => [box.offsetLeft, box.offsetTop, box.offsetWidth, box.offsetHeight]")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def tape(page, side):
    """What the tape says that a side threw, oldest first."""
    labels = page.eval_on_selector_all(f"#tape .{side} svg", "icons => icons.map(icon => icon.ariaLabel)")
    return labels[::-1]


def shown_score(page):
    return tuple(map(float, page.locator(".score").all_inner_texts()))
