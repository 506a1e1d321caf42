"""The report, in headless Chromium."""

import contextlib

import pytest
from playwright.sync_api import expect

from tests.letters import spell_moves
from tests.tournament.players import scripted
from throwdown.tournament import evaluate, play_match, play_tournament

HOSTILE_NAMES = ["<script>alert(1)</script>", "</script><img src=x onerror=alert(1)>", "=1+1", "[red]x", "{{ 7*7 }}"]


@contextlib.contextmanager
def open_report(browser, folder):
    """It must load nothing but itself, and raise no error and no alert."""
    report, events = (folder / "report.html").as_uri(), []
    with browser.new_page() as page:
        for event in ("request", "pageerror", "dialog"):
            page.on(event, lambda detail: events.append(getattr(detail, "url", detail)))
        page.goto(report)
        yield page
    assert events == [report]


def pick(page, player, opponent, number=1):
    page.select_option("#player", label=player)
    page.select_option("#opponent", label=opponent)
    page.fill("#number", str(number))
    page.press("#number", "Enter")


def shown_score(page):
    return tuple(float(page.inner_text(f"#score-{seat}").replace(",", "")) for seat in (0, 1))


@pytest.mark.parametrize("rules", ["classic", "dynamite"])
def test_the_score_race_and_the_moves_are_those_of_the_match(browser, tmp_path, rules):
    tournament = play_tournament(["random", "dynamite-on-draw", "rock"], rules, matches=2, seed=0, out=tmp_path)
    seed = list(tournament.matches())[1].seed
    match = play_match("dynamite-on-draw", "random", rules, seed)
    with open_report(browser, tmp_path) as page:
        assert page.locator("td.name b").all_inner_texts() == [each.player for each in tournament.standings]
        assert sum(int(net or 0) for net in page.locator("td[data-row]").all_inner_texts()) == 0
        pick(page, "random", "dynamite-on-draw", 2)
        assert shown_score(page) == match.score[::-1]
        page.fill("#round", "30")
        assert "".join(page.locator("#moves .first").all_inner_texts()) == spell_moves(match.moves[1][:30])
        page.click("#play")
        expect(page.locator("#round")).not_to_have_value("30")


def test_names_and_reasons_stay_text(browser, tmp_path):
    players = [scripted(name, [ValueError(HOSTILE_NAMES[1])]) for name in [*HOSTILE_NAMES, "=1+1"]]
    play_tournament(players, matches=1, out=tmp_path / "tournament")
    evaluate(players[0], players[1:], matches=1, out=tmp_path / "evaluation")
    with open_report(browser, tmp_path / "tournament") as page:
        for place in ("td.name b", "#heat-map tbody th", "#player option"):
            assert sorted(page.locator(place).all_text_contents()) == sorted([*HOSTILE_NAMES, "=1+1 (2)"])
        pick(page, *HOSTILE_NAMES[:2])
        assert f"{HOSTILE_NAMES[0]} forfeits in round 1: ValueError: {HOSTILE_NAMES[1]}" in page.inner_text("#verdict")
        assert page.locator("img").count() == 0
    with open_report(browser, tmp_path / "evaluation") as page:
        assert page.inner_text("summary").startswith(HOSTILE_NAMES[0])
        assert page.locator("img").count() == 0


def test_a_cell_among_a_hundred_players_opens_its_match(browser, tmp_path):
    tournament = play_tournament(["paper", *["random"] * 98, "rock"], "hundred:rounds=30", matches=1, out=tmp_path)
    names = [standing.player for standing in tournament.standings]
    with open_report(browser, tmp_path) as page:
        page.click(f'td[data-row="{names.index("rock")}"][data-column="{names.index("paper")}"]')
        assert shown_score(page) == (0, 30)


def test_a_match_that_did_not_fit_is_read_from_the_log(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("throwdown.tournament.report.MAX_EMBEDDED_BYTES", 2000)
    first, *_, last = play_tournament(["random", "rock"], matches=3, out=tmp_path).matches()
    with open_report(browser, tmp_path) as page:
        pick(page, *first.players)
        assert shown_score(page) == first.score
        pick(page, *last.players, 3)
        expect(page.locator("#absent")).to_be_visible()
        page.set_input_files("#log", tmp_path / "matches.jsonl")
        expect(page.locator("#verdict")).to_contain_text(str(last.seed))
        assert shown_score(page) == last.score
