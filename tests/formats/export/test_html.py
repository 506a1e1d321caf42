"""The page to share, in a browser."""

import random

import pytest
from playwright.sync_api import expect

from tests.game.test_two_seats import PENALTY
from tests.letters import parse_moves
from tests.pages import PHONE, PROJECTOR, in_view, open_page, place_of, press, scrolls_sideways, shown_score, tape
from throwdown.agents.entrant import champion_entrant
from throwdown.engine.match import replay
from throwdown.engine.seat import Seat
from throwdown.formats.export import export_agent
from throwdown.formats.export.html import html_source
from throwdown.game.rules import parse_rules


@pytest.fixture(scope="module")
def classic(champion):
    return html_source(champion, parse_rules("classic"), "Rival")


def saved(folder, source):
    (file := folder / "play.html").write_text(source, "utf-8")
    return file.as_uri()


def open_export(browser, folder, entrant, spec, screen=PROJECTOR):
    return open_page(browser, saved(folder, html_source(entrant, parse_rules(spec), "Rival")), screen)


def counted_moves(page, game):
    return [[game.move(label.partition(" (")[0]) for label in tape(page, side)] for side in ("first", "second")]


def test_it_shows_the_agents_own_forecast_and_outlasts_its_tab_and_a_slip(browser, tmp_path, champion):
    rules = parse_rules("kaggle:rounds=12")
    with open_export(browser, tmp_path, champion, rules) as page, champion.player() as player:
        page.keyboard.type("rrpsrpp")
        before = page.inner_text("#board")
        page.evaluate("sessionStorage.clear()")
        page.reload()
        assert page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))"), "it warns of no loss"
        for button in ("#again", "#again", "#back"):
            press(page, button)
        assert page.inner_text("#board") == before
        page.keyboard.type("srrps")
        yours, its = counted_moves(page, rules.game)
        assert yours == parse_moves("RRPSRPPSRRPS")
        seat = Seat(player, rules, "", 0)
        for mine, theirs in zip(its, yours, strict=True):
            seat.choose()
            expected = player.expected
            seat.tell(mine, theirs)
        shown = page.eval_on_selector_all(".second .expected progress", "bars => bars.map(bar => bar.value)")
        assert shown == pytest.approx(expected, abs=1e-3)
        assert page.inner_text("#verdict") == "The match is drawn."
        press(page, "#again")
        assert (page.inner_text("#played"), page.inner_text("#verdict")) == ("0", "")


def test_it_names_the_habits_that_cost_points_and_no_others(browser, tmp_path, classic):
    rng = random.Random(0)
    habits = {
        "RPS" * 14: ["You throw what beats your own last move."],
        "S" * 30: ["You favour scissors."],
        "RRPPSS" * 7: ["You go round a cycle: rock, rock, paper, paper, scissors, scissors."],
        "PSR" + "PSRR" * 12: ["You go round a cycle: rock, rock, paper, scissors."],
        "".join(random.Random(1).choices("RP", k=60)): ["You never throw scissors."],
        "".join(rng.choices("RPS", k=150)): [],
    }
    with open_page(browser, saved(tmp_path, classic)) as page:
        for thrown, expected in habits.items():
            page.evaluate("thrown => begin(1, thrown)", thrown)
            assert page.locator("#habits b").all_inner_texts() == expected
        assert page.inner_text("#habits .hint").startswith("None so far")
        page.evaluate("thrown => begin(1, thrown)", "RRRPPPSSSRPSRSPRPPSRSS" * 5)
        assert page.locator("#habits b").count() == 0
        assert "not one that this page can name" in page.inner_text("#habits .hint")
        # It plays at random, and the person answers each loss with what would have won.
        rounds, yours = [], 0
        for its in rng.choices(range(3), k=150):
            outcome = (yours - its + 1) % 3 - 1
            rounds.append({"yours": yours, "its": its, "outcome": outcome, "expected": [1, 1, 1], "itsGain": 1})
            yours = (its + 1) % 3 if outcome < 0 else rng.randrange(3)
        found = page.evaluate("rounds => findHabits(rules, rounds).map(each => each.habit.text)", rounds)
        assert found == ["After a loss, you throw what would have won."]


def test_each_export_keeps_its_own_match_and_shows_any_name(browser, tmp_path, untrained):
    file, name = tmp_path / "play.html", "Zoë <b>& 花"
    export_agent("champion", "html", file, rules="dilemma", trial=False)
    with open_page(browser, file.as_uri()) as page:
        page.keyboard.type("cccd" * 8)
        assert (page.inner_text("#name-1"), page.inner_text("#played")) == ("champion", "32")
        assert page.locator("#habits b").all_inner_texts() == [
            "You go round a cycle: cooperate, cooperate, cooperate, defect."
        ]
        score = shown_score(page)
        export_agent(untrained("dilemma"), "html", file, "champion", force=True, trial=False)
        page.reload()
        assert page.inner_text("#played") == "0"
        export_agent("champion", "html", file, name, "dilemma", force=True, trial=False)
        page.reload()
        assert (page.inner_text("#name-1"), page.title(), shown_score(page)) == (name, f"Can you beat {name}?", score)


def test_a_browser_that_cannot_run_it_is_told_why(browser, tmp_path, classic):
    handicaps = {"WebAssembly.Module = null": "too old", "delete window.WebAssembly": "needs WebAssembly"}
    with browser.new_page() as page:
        for handicap, message in handicaps.items():
            page.goto(saved(tmp_path, classic.replace("<body>", f"<body><script>{handicap}</script>")))
            assert message in page.inner_text("#notice")


@pytest.mark.parametrize("spec", ["dynamite:sticks=2,target=30", "well:noise=0.5", "chicken"])
def test_on_a_phone_the_referee_keeps_the_score(browser, tmp_path, untrained, spec):
    rules = parse_rules(spec)
    with open_export(browser, tmp_path, untrained(spec), spec, PHONE) as page:
        place = place_of(page, "#keys")
        for letter in rules.game.letters + rules.game.letters[min(3, rules.moves - 1)]:
            press(page, f"#keys [value={letter}]")
        *_, state = replay(rules, tuple(map(bytes, counted_moves(page, rules.game))))
        assert shown_score(page) == (state.my_score, state.their_score)
        assert page.inner_text("#played") == str(rules.moves + 1)
        assert place_of(page, "#keys") == place
        assert in_view(page, "#keys button, .score, .forecast.second, #habits, #tape > :first-child, #legend")
        assert not scrolls_sideways(page)
        if rules.has_dynamite:
            page.keyboard.press("d")
            expect(page.locator("#notice")).to_have_text("You have no dynamite left.")


def test_where_the_seats_differ_the_person_takes_the_other_one(browser, tmp_path):
    rules = parse_rules(PENALTY | {"seat": 1})
    with open_export(browser, tmp_path, champion_entrant(rules, {}), rules) as page:
        assert page.locator("#keys button span").all_text_contents() == ["Dive", "Stay"]
        page.keyboard.type("d" * 30)
        assert tape(page, "second")[-5:] == ["Middle"] * 5
        assert shown_score(page)[0] == -shown_score(page)[1] < -20
        assert "You favour dive" in page.inner_text("#habits")
