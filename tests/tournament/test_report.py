"""The report, in a browser."""

import colorsys
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from matplotlib import font_manager
from playwright.sync_api import expect

from tests.game.test_two_seats import PENALTY, Last
from tests.pages import PHONE, SIXTEEN_MOVES, in_view, open_page, press, scrolls_sideways, shown_score, tape
from tests.tournament.players import scripted
from throwdown import Move
from throwdown.board import describe_rules
from throwdown.game.rules import parse_rules
from throwdown.tournament import evaluate, play_match, play_tournament
from throwdown.tournament.play.verdict import reason
from throwdown.tournament.results import plots
from throwdown.tournament.results.statistics import Estimate

HOSTILE_NAMES = ["<script>alert(1)</script>", "</script><img src=x onerror=alert(1)>", "=1+1", "a&b #%", "{{ 7*7 }}"]


def open_report(browser, folder, *screen):
    return open_page(browser, (folder / "report.html").as_uri(), *screen)


def pick(page, player, opponent, number=1):
    page.select_option("#player", label=player)
    page.select_option("#opponent", label=opponent)
    page.fill("#number", str(number))
    page.press("#number", "Enter")


def cell(page, player, opponent):
    row = page.locator("#heat-map tbody th").all_text_contents().index(player)
    column = page.locator("#heat-map thead th").all_text_contents().index(opponent) - 1
    return f'#heat-map td[data-row="{row}"][data-column="{column}"]'


@pytest.mark.parametrize(
    "rules", ["dynamite:target=200", "weighted:noise=0.2,draw_points=0.1", SIXTEEN_MOVES], ids=["pot", "noise", "file"]
)
def test_a_replay_shows_the_engines_state_after_each_round(browser, tmp_path, rules):
    rules = parse_rules(rules)
    seed = list(play_tournament(["random", "always"], rules, matches=2, seed=0, out=tmp_path).matches())[1].seed
    match = play_match("always", "random", rules, seed)
    with open_report(browser, tmp_path) as page:
        pick(page, "random", "always", 2)
        assert shown_score(page) == pytest.approx(match.score[::-1])
        for state in match.replay(rules):
            if state.played in (7, 30):
                page.fill("#round", str(state.played))
                assert shown_score(page) == pytest.approx((state.their_score, state.my_score))
                sticks = page.locator(".sticks span").all_text_contents()
                assert sticks == [f"Sticks left: {left}" for left in (state.their_sticks, state.my_sticks)]
                assert (page.text_content("#pot"), page.is_visible("#pot")) == (str(state.pot), rules.pot)
        assert tape(page, "first") == [rules.game.names[move].capitalize() for move in match.moves[1][:30]]
        press(page, "#play")
        expect(page.locator("#round")).not_to_have_value("30")


def test_the_terminal_and_the_page_give_the_same_reasons(browser, tmp_path):
    crash, lost = scripted("crash", [Move.ROCK, ValueError()]), scripted("lost", [Move.ROCK, "lizard", Move.DYNAMITE])
    cases = [
        ("paper", "kaggle:rounds=7", "A win takes a lead of 20, and the lead was 7."),
        ("paper", "dynamite:rounds=7", "Neither reached 1000 in 7 rounds."),
        ("paper", "dynamite-strict:rounds=1", "Neither reached 1000 in 1 round, so the higher score wins."),
        ("paper", "dynamite:target=3", "It was a race to 3."),
        ("paper", "classic:rounds=3", ""),
        ("rock", "classic:rounds=3", "The scores are level."),
        (crash, "classic", "A forfeit awards the other side the 999 rounds left."),
        (crash, "dynamite", "A forfeit awards the other side the target of 1000."),
    ]
    play_tournament([lost, "rock"], "dynamite:rounds=4,sticks=1,invalid=lose-round", matches=1, out=tmp_path)
    with open_report(browser, tmp_path) as page:
        for player, spec, expected in cases:
            rules, result = parse_rules(spec), play_match("rock", player, spec)
            in_page = page.evaluate("both => verdictReason(...both)", [describe_rules(rules), result.to_json()])
            assert in_page == reason(rules, result) == expected
        pick(page, "rock", "lost")
        assert page.inner_text("#reason") == "Neither reached 1000 in 4 rounds."
        assert tape(page, "second") == ["Rock", "Invalid move", "Dynamite", "Waterbomb (no dynamite left)"]
        assert page.locator("#standings .badge").all_inner_texts() == ["1 invalid move", "1 stick as water"]


def test_forfeits_lead_to_their_matches_and_names_stay_text(browser, tmp_path):
    players = [scripted(name, [ValueError(HOSTILE_NAMES[1])]) for name in [*HOSTILE_NAMES, "=1+1"]]
    play_tournament(players, matches=2, out=tmp_path)
    with open_report(browser, tmp_path, PHONE) as page:
        for place in ("#standings .name b", "#heat-map tbody th", "#player option"):
            assert sorted(page.locator(place).all_text_contents()) == sorted([*HOSTILE_NAMES, "=1+1 (2)"])
        press(page, "#standings a.badge")
        assert in_view(page, "#forfeits-0 pre")
        assert page.inner_text("#forfeits-0 pre").startswith(f"ValueError: {HOSTILE_NAMES[1]}")
        press(page, "#forfeits-0 a:has-text('a&b #% #2')")
        assert (page.input_value("#opponent"), page.input_value("#number")) == ("a&b #%", "2")
        assert page.inner_text("#reason") == "When both forfeit, both lose."
        assert f"a&b #% forfeits in round 1: ValueError: {HOSTILE_NAMES[1]}" in page.inner_text("#faults")
        assert "A red corner marks a forfeit" in page.inner_text("#cross-table")
        assert page.locator("img").count() == 0
        assert not scrolls_sideways(page)


def test_an_evaluation_is_ranked_and_says_who_forfeited(browser, tmp_path):
    players = [scripted(HOSTILE_NAMES[0], [ValueError("broken")]), "markov"]
    _, markov = evaluate(players, "fcc", matches=2, seed=0, out=tmp_path)
    with open_report(browser, tmp_path) as page:
        assert page.locator("#standings > .scroll .name b").all_inner_texts() == ["markov", HOSTILE_NAMES[0]]
        assert {"Population return", "Exploitability", "Aggregate"} <= set(page.locator("dt").all_inner_texts())
        passed, failed = (page.get_by_text(f"{verb} freeCodeCamp") for verb in ("passes", "fails"))
        assert passed.evaluate("e => getComputedStyle(e).color") != failed.evaluate("e => getComputedStyle(e).color")
        good, crashed = page.locator(".opponents").all()
        assert crashed.locator("td.name").all_text_contents() == ["quincy", "mrugesh", "kris", "abbey"]
        assert crashed.locator("a.badge").all_text_contents() == ["2 lost by forfeit"] * 4
        assert f"{HOSTILE_NAMES[0]} forfeited 8 matches, and " in page.inner_text("#forfeits")
        assert f"{markov.worst.net:+.1f} in {markov.worst.matches} extra matches" in good.text_content()
        for number in (2, 3):
            pick(page, "markov", markov.worst.name, number)
            assert page.is_visible("#extra") == (number == 3)


def test_the_address_holds_the_match_through_back_and_reload(browser, tmp_path):
    tournament = play_tournament(["paper", "rock", "scissors", "markov"], "classic:rounds=50", seed=0, out=tmp_path)
    with open_report(browser, tmp_path) as page:
        pick(page, "rock", "paper", 4)
        names = page.locator("#heat-map tbody th").all_inner_texts()
        page.focus(cell(page, "rock", "paper"))
        steps = names.index("scissors") - names.index("paper")
        for key in ["ArrowRight" if steps > 0 else "ArrowLeft"] * abs(steps) + ["Enter"]:
            page.keyboard.press(key)
        assert (shown_score(page), page.url.partition("#")[2]) == ((50, 0), "player=rock&opponent=scissors&match=1")
        assert in_view(page, ".score")
        press(page, "nav a[href='#ratings']")
        for move in (page.go_back, page.reload):
            move()
            expect(page.locator(".seat .name")).to_have_text(["rock", "paper"])
            assert [page.input_value(each) for each in ("#player", "#opponent", "#number")] == ["rock", "paper", "4"]
        best, rating = next(iter(tournament.rated().elo.items()))
        assert re.match(rf"\s*{best}\s+{rating.value:.0f}", page.inner_text("#ratings tbody tr"))
        curve = page.locator("#by-round tbody tr", has_text="markov").locator("td").all_inner_texts()
        assert float(curve[1].split()[0]) < 0.5 < 0.9 < float(curve[-1].split()[0])


def test_sixty_players_on_a_phone_and_on_paper(browser, tmp_path):
    long_name = "a-very-long-name-for-a-bot-that-throws-paper"
    play_tournament([scripted(long_name, "P"), *["random"] * 58, "rock"], "hundred:rounds=45", matches=1, out=tmp_path)
    with open_report(browser, tmp_path, PHONE) as page:
        assert not scrolls_sideways(page)
        heights = page.eval_on_selector_all("#standings .name b", "names => names.map(name => name.offsetHeight)")
        assert len(set(heights)) == 1
        for table in ("#standings table", "#heat-map"):
            page.locator(f"{table} tr:last-child td:last-child").evaluate("cell => cell.scrollIntoView(false)")
            assert in_view(page, f"{table} thead th:last-child, {table} tbody tr:last-child :is(th, .name)")
        strokes = "lines => lines.map(line => getComputedStyle(line).stroke)"
        lines = page.eval_on_selector_all("#by-round [id^=axes] > [id^=line2d] path", strokes)
        assert page.eval_on_selector_all("#key i", "keys => keys.map(key => key.style.borderTopColor)") == lines
        hues = sorted(colorsys.rgb_to_hsv(*map(int, re.findall(r"\d+", line)))[0] for line in lines)
        assert min(np.diff(hues)) > 0.03
        page.locator("#key").evaluate("key => key.scrollIntoView()")
        assert in_view(page, "#key li, #by-round svg")
        assert page.inner_text(cell(page, "rock", long_name)) == "-45"
        press(page, cell(page, "rock", long_name))
        assert shown_score(page) == (0, 45)
        assert in_view(page, "#tape > :first-child")

        # The width of A4 inside its margins.
        page.set_viewport_size({"width": 700, "height": 1000})
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        page.evaluate("""[...document.styleSheets[0].cssRules].forEach(({media}) => {
            if (media) media.mediaText = {print: "all", screen: "not all"}[media.mediaText] ?? media.mediaText;
        })""")
        assert page.locator("#printed-maps td:not(:empty)").count() == 60 * 59
        assert page.is_visible("#printed-maps")
        assert page.eval_on_selector_all("table", "all => all.every(each => each.getBoundingClientRect().right < 701)")


def test_halves_round_as_in_the_terminal_and_hebrew_keeps_the_figures_in_order(browser, tmp_path):
    rules = {"moves": ["אבן", "נייר"], "beats": {"אבן": {"נייר": 2.5}}, "rounds": 1}
    play_tournament([scripted("אבן", [0]), scripted("נייר", [1])], rules, matches=2, out=tmp_path)
    with open_report(browser, tmp_path) as page:
        assert page.locator("#heat-map td:not(:empty)").all_inner_texts() == [f"{2.5:+.0f}", f"{-2.5:+.0f}"]
        lefts = page.eval_on_selector(
            "#readout",
            """line => [...line.childNodes].map(node => {
                const range = new Range();
                range.selectNode(node);
                return range.getBoundingClientRect().left;
            })""",
        )
        assert lefts == sorted(set(lefts))
        move, figure = page.eval_on_selector(
            "#legend li",
            """({ lastChild: text }) => ["נ", "2"].map(letter => {
                const range = new Range();
                range.setStart(text, text.data.lastIndexOf(letter));
                range.setEnd(text, range.startOffset + 1);
                return range.getBoundingClientRect().left;
            })""",
        )
        assert move < figure


def test_a_match_that_did_not_fit_is_read_from_its_own_log(browser, tmp_path, monkeypatch):
    monkeypatch.setattr("throwdown.tournament.results.report.MAX_EMBEDDED_BYTES", 400)
    # Its pot outgrows the ones that every report knows.
    players, rules = [scripted("patient", "R" * 99 + "P"), "rock"], "dynamite:rounds=101"
    *_, last = play_tournament(players, rules, matches=3, seed=0, out=tmp_path / "own").matches()
    play_tournament(players, rules, matches=3, seed=1, out=tmp_path / "other")
    with open_report(browser, tmp_path / "own") as page:
        pick(page, *last.players, 3)
        expect(page.locator("#trouble")).to_contain_text("did not fit")
        page.set_input_files("#log", tmp_path / "other/matches.jsonl")
        expect(page.locator("#trouble")).to_contain_text("another tournament's")
        page.set_input_files("#log", tmp_path / "own/matches.jsonl")
        expect(page.locator("#seed-used")).to_have_text(f"seed {last.seed}")
        page.fill("#round", "100")
        assert shown_score(page) == (100, 0)


def test_results_stored_by_the_first_release_make_a_report(browser, tmp_path):
    out = shutil.copytree(Path(__file__).parent / "fixtures/version-1", tmp_path / "out")
    players = [scripted(name, [AssertionError("played again")]) for name in ("ann", "bob")]
    for player in players:
        player.fingerprint = lambda: None
    play_tournament(players, "dynamite:target=3", out=out, resume=True, assume_unchanged=True)
    with open_report(browser, out) as page:
        pick(page, "ann", "bob")
        page.fill("#round", "2")
        assert (shown_score(page), tape(page, "first")) == ((2, 0), ["Rock", "Dynamite"])
        pick(page, "ann", "bob", 2)
        assert page.inner_text("#faults") == "ann forfeits in round 2: invalid move: None"


def test_an_evaluation_counts_rulings_and_a_link_scrolls_to_its_match(browser, tmp_path):
    sloppy = scripted("sloppy", ["lizard", Move.DYNAMITE, Move.DYNAMITE, ValueError()])
    rules = "dynamite:sticks=1,invalid=lose-round"
    evaluate(sloppy, ["rock", "paper"], rules, matches=1, exploitability=False, out=tmp_path)
    with open_report(browser, tmp_path, PHONE) as page:
        badges = page.locator("#standings > .scroll .badge")
        assert badges.all_inner_texts() == ["2 forfeited", "2 invalid moves", "2 sticks as water"]
        assert page.locator(".opponents .warning").all_inner_texts() == ["1 invalid move", "1 stick as water"] * 2
        assert in_view(page, "#standings > .scroll td")
        page.goto(f"{page.url}#player=sloppy&opponent=paper&match=1")
        expect(page.locator("#name-1")).to_have_text("paper")
        expect(page.locator("#seats")).to_be_in_viewport()


def test_where_both_can_gain_the_report_shows_gains_and_no_winner(browser, tmp_path):
    players = [scripted("bold", [1]), scripted("meek", [0]), scripted("wary", [0, 1])]
    play_tournament(players, "chicken:rounds=4", matches=1, out=tmp_path)
    with open_report(browser, tmp_path) as page:
        assert [page.inner_text(cell(page, *names)) for names in (("bold", "meek"), ("wary", "bold"))] == ["4", "-31"]
        page.click(cell(page, "wary", "bold"))
        expect(page.locator("#ending")).to_have_text("wary lost 31 (7.75 a round), and bold lost 29 (7.25 a round).")
        assert page.inner_text("#legend .came") == "-10, -10"
        assert page.locator("#standings th").all_inner_texts() == ["#", "Player", "Score", "", "Return", "Chose"]


def test_it_draws_what_enough_matches_reached_and_explains_its_columns(browser, tmp_path):
    # The race is over in 5 rounds, but for the two who draw until round 30.
    players = [scripted("石の花", "R"), scripted("late", "R" * 30 + "P"), scripted("paper", "P")]
    play_tournament(players, "classic:target=5,draw_points=0,rounds=40", matches=2, out=tmp_path)
    with open_report(browser, tmp_path) as page:
        assert page.locator("#by-round thead th").all_inner_texts() == ["Rounds", "1", "2", "3–5"]  # noqa: RUF001
        lines = page.locator("#by-round [id^=axes] > [id^=line2d] path")
        assert [line.get_attribute("d").count("L") for line in lines.all()] == [2] * 3
        assert "too few matches went on" in page.inner_text("#by-round") and "learns" not in page.inner_text(
            "#by-round"
        )
        titles = [" ".join(title.split()) for title in page.locator("#ratings th").all_text_contents()]
        assert titles[1:] == page.locator("#ratings dt").all_inner_texts()[: len(titles) - 1]
        tops = page.locator("#heat-map thead div", has_text="石の花").evaluate(
            """({ firstChild: text }) => [0, 2].map(at => {
                const range = new Range();
                range.setStart(text, at);
                range.setEnd(text, at + 1);
                return range.getBoundingClientRect().top;
            })"""
        )
        assert tops[0] < tops[1]


def test_exploitability_is_no_less_than_a_loss_beyond_doubt(browser, tmp_path):
    players = ["rock", scripted("sly", "PPPR"), *["random"] * 6]
    for seed in range(5):
        standings = play_tournament(players, "classic:rounds=100", matches=4, seed=seed).standings
        assert next(each for each in standings if each.player == "rock").exploitability.value >= 3
        assert evaluate("rock", players[1:], "classic:rounds=100", matches=4, seed=seed)[0].exploitability.value >= 3
    play_tournament(players, "classic:rounds=100", matches=4, seed=0, out=tmp_path)
    with open_report(browser, tmp_path) as page:
        assert page.inner_text(cell(page, "rock", "sly")) == "-3"
        assert float(page.locator("#standings tr", has_text="rock").locator("td").last.inner_text().split("±")[0]) >= 3


def test_a_picture_takes_missing_letters_from_other_fonts_or_says_that_none_has_them(monkeypatch, caplog):
    # This font comes with matplotlib, and has a letter that its usual one lacks.
    monkeypatch.setattr(plots, "_system_fonts", lambda: [font_manager.findfont("STIXGeneral")])
    monkeypatch.setattr(plots, "_font_with", plots._font_with.__wrapped__)
    chart = plots.estimates_chart({"の": Estimate(1), "花": Estimate(2)}, "Score")
    plots.chart_bytes(chart, "png")
    assert [label.get_fontfamily()[1:] for label in chart.axes[0].get_yticklabels()] == [["STIXGeneral"], []]
    assert "No installed font has 花, so" in caplog.text


def test_where_the_seats_differ_a_replay_shows_each_side_its_own_moves_and_payoffs(browser, tmp_path):
    play_tournament([{"last": Last}, "always"], PENALTY, matches=2, seed=1, out=tmp_path)
    expected = {
        ("always", 1): (["Left"], ["Stay"], (40, -40)),
        ("always", 2): (["Dive"], ["Right"], (-20, 20)),
        ("last", 1): (["Stay"], ["Left"], (-40, 40)),
        ("last", 2): (["Right"], ["Dive"], (20, -20)),
    }
    with open_report(browser, tmp_path) as page:
        assert "In seat 2" in page.inner_text("#standings").replace("IN SEAT", "In seat")
        for (player, number), shown in expected.items():
            pick(page, player, "last" if player == "always" else "always", number)
            assert (tape(page, "first")[:1], tape(page, "second")[:1], tuple(shown_score(page))) == shown


def test_a_dilemmas_report_shows_how_often_each_pair_cooperated_and_each_player_with_itself(browser, tmp_path):
    results = play_tournament(["tit-for-tat", "defector"], "dilemma:rounds=10", matches=1, seed=1, out=tmp_path)
    assert results.cooperation().to_numpy().tolist() == [[0, 0], [0.1, 1]]
    with open_report(browser, tmp_path) as page:
        assert page.locator("#cooperation-map td").all_text_contents() == ["0%", "0%", "10%", "100%"]
        assert page.locator("#heat-map td").all_text_contents() == ["10", "14", "9", "30"]
        page.locator("#cooperation-map td").last.click()
        assert shown_score(page) == pytest.approx((30, 30))
