import contextlib
import threading

import pytest
from fastapi.testclient import TestClient

from tests.agents.random_agents import save_untrained_agent
from tests.letters import spell_moves
from tests.opponents.scripts import match_of
from tests.pages import SIXTEEN_MOVES
from throwdown import InputError, Move, Player
from throwdown.agents.entrant import load_entrant
from throwdown.formats import LoadOptions
from throwdown.game.entrant import Entrant, FactoryEntrant
from throwdown.game.rules import parse_rules
from throwdown.web.app import create_app
from throwdown.web.menu import Menu
from throwdown.web.open_matches import MOST_MATCHES


class Quitter(Player):
    def choose(self):
        if self.match.round == 2:
            raise RuntimeError("had enough")
        return Move.ROCK


class Counted(Entrant):
    """It knows how many of its matches are open."""

    format = "player"

    def __init__(self, name, exclusive=False):
        self.name, self.exclusive, self.open = name, exclusive, 0

    @contextlib.contextmanager
    def player(self):
        self.open += 1
        yield Quitter()
        self.open -= 1


def page_with(*players, rules="classic", options=None):
    return TestClient(create_app(Menu(players, parse_rules(rules), options)), base_url="http://127.0.0.1:8765")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    agent = save_untrained_agent(tmp_path_factory.mktemp("web") / "a.safetensors")
    with page_with(load_entrant(agent, "agent", {}), "pacer") as client:
        yield client


def start(page, first, second, rules="classic", **more):
    return page.post("/api/matches", json={"first": first, "second": second, "rules": rules, **more}).json()


def play(page, match, **wanted):
    return page.post(f"/api/matches/{match['key']}/rounds", json=wanted).json()


@pytest.mark.parametrize("rules", ["classic", "dynamite"])
def test_a_watched_match_is_the_one_that_the_engine_plays(page, rules):
    report, rounds = start(page, "guesstimater", "mrugesh", rules, seed=5), []
    while not report["verdict"]:
        report = play(page, report, count=700)
        rounds += report["rounds"]
    result = match_of("guesstimater", "mrugesh", rules, seed=5)
    assert ["".join(each["moves"][side] for each in rounds) for side in (0, 1)] == [*map(spell_moves, result.moves)]
    assert (report["score"], report["verdict"]) == ([*result.score], f"{result.players[result.winner]} wins.")
    assert play(page, report) == {"error": "the match is over"}


def test_a_player_and_its_twin_are_told_apart(page):
    assert start(page, "rock", "rock")["players"] == ["rock", "rock (2)"]


def test_an_agents_forecast_comes_only_after_the_round_and_does_not_depend_on_the_move(page):
    forecasts = []
    for move in "RP":
        match = start(page, None, "yours:agent", seed=1)
        assert match["forecasts"] == [None, None]
        yours, its = play(page, match, move=move)["forecasts"]
        assert yours is None
        assert sum(its["expected"]) == pytest.approx(1) == sum(its["mix"])
        forecasts.append((its, play(page, match, move="S")["forecasts"][1]))
    (first, after_rock), (same, after_paper) = forecasts
    assert first == same
    assert after_rock != after_paper


def test_a_refused_move_costs_nothing(page):
    match = start(page, None, "rock", rounds=1)
    for wanted in ({}, {"move": "D"}, {"move": "X"}, {"move": "R", "count": 0}):
        assert "error" in play(page, match, **wanted)
    assert play(page, match, move="P")["verdict"] == "You win."
    assert play(page, start(page, "rock", "rock"), move="R") == {"error": "you are only watching"}


def test_each_rule_set_offers_those_who_can_play_it(page):
    offered = {each["spec"]: {player["key"] for player in each["players"]} for each in page.get("/api/menu").json()}
    assert {"yours:agent", "abbey", "roshambo:greenberg"} <= offered["classic"]
    assert offered["classic"].isdisjoint({"yours:pacer", "pacer"})
    assert {"yours:pacer", "pacer", "abbey"} <= offered["dynamite"]
    assert offered["dynamite"].isdisjoint({"yours:agent", "roshambo:greenberg"})


def test_the_browser_cannot_name_what_is_not_on_the_menu(page, tmp_path):
    for spec in (str(save_untrained_agent(tmp_path / "b.safetensors")), "cycle:moves=R", "zoo", "yours:other", "pacer"):
        assert "unknown player" in start(page, "rock", spec)["error"]
    assert "unknown rule set" in start(page, "rock", "rock", "classic:rounds=9")["error"]
    assert "rounds" in start(page, "rock", "rock", rounds=10**9)["error"]
    assert "at most 10,000" in start(page, "rock", "roshambo:rockbot", rounds=20_000)["error"]


def test_a_player_that_cannot_be_loaded_stops_the_server_from_starting():
    with pytest.raises(InputError, match='did you mean "abbey"'):
        page_with("abby")


def test_other_sites_and_large_requests_are_refused(page):
    assert page.get("/", headers={"host": "localhost:1234"}).status_code == 200
    assert page.get("/api/menu", headers={"host": "example.test"}).status_code == 400
    new = {"first": "rock", "second": "rock", "rules": "classic"}
    assert page.post("/api/matches", json=new, headers={"origin": "http://127.0.0.1:8765"}).status_code == 200
    assert page.post("/api/matches", json=new, headers={"origin": "http://example.test"}).status_code == 403
    assert page.post("/api/matches", json=new | {"first": "x" * 5000}).status_code == 413


def test_a_forfeit_ends_the_match_with_its_reason():
    entrant = Counted("quitter")
    with page_with(entrant) as page:
        report = start(page, "rock", "yours:quitter")
        while not report["verdict"]:
            report = play(page, report, count=10)
        assert (report["played"], report["verdict"], entrant.open) == (2, "rock wins.", 0)
        assert report["faults"][1].startswith("RuntimeError: had enough")


def test_only_the_latest_matches_stay_open():
    entrant = Counted("many")
    with page_with(entrant) as page:
        in_use, idle = start(page, "rock", "rock"), start(page, "rock", "yours:many")
        for _ in range(MOST_MATCHES + 2):
            start(page, "rock", "yours:many")
            assert "error" not in play(page, in_use)
        assert entrant.open == MOST_MATCHES - 1
        assert "was closed" in play(page, idle)["error"]
    assert entrant.open == 0


def test_a_bot_that_plays_one_match_at_a_time_gets_only_one():
    entrant = Counted("server", exclusive=True)
    with page_with(entrant) as page:
        start(page, "rock", "yours:server")
        start(page, "yours:server", "rock")
        assert entrant.open == 1
        new = {"first": "rock", "second": "yours:server", "rules": "classic"}
        assert (
            "in another tab" in page.post("/api/matches", json=new, headers={"Throwdown-Viewer": "2"}).json()["error"]
        )
        assert "cannot play itself" in start(page, "yours:server", "yours:server")["error"]


def test_the_menu_has_the_bundled_games(page):
    offered = {each["spec"]: {player["key"] for player in each["players"]} for each in page.get("/api/menu").json()}
    for game in ("lizard-spock", "well", "weighted"):
        assert {"random", "champion"} <= offered[game] and "memory" not in offered[game]
    assert "memory" in offered["classic"] and "champion" in offered["chicken"] and "champion" not in offered["battle"]
    report = play(page, start(page, None, "always", "weighted"), move="S")
    assert (report["rounds"][0]["moves"], report["score"]) == ("SR", [0, 2])


def test_a_game_of_sixteen_moves_with_noise():
    with page_with(rules=SIXTEEN_MOVES | {"noise": 0.5}) as page:
        report, rounds = start(page, None, "always", "sixteen:rounds=50,noise=0.5", seed=0), []
        letter = report["legal_moves"][15]
        while not report["verdict"]:
            report = play(page, report, move=letter)
            rounds += report["rounds"]
        assert [each["rulings"][0] == "noise" for each in rounds] == [each["moves"][0] != letter for each in rounds]
        assert 10 < sum(each["moves"][0] == letter for each in rounds) < 40


def test_a_key_means_the_same_player_after_a_restart_with_more():
    with page_with("paper") as page:
        key = page.get("/api/menu").json()[0]["players"][0]["key"]
    with page_with("scissors", "paper") as page:
        assert start(page, None, key)["players"] == ["You", "paper"]


def test_an_edited_bot_plays_its_new_code(tmp_path):
    bot = tmp_path / "mine.py"
    bot.write_text("def player(previous):\n    return 'R'\n")
    with page_with(f"fcc:{bot}", options=LoadOptions(in_process=True)) as page:
        assert play(page, start(page, None, "yours:mine"), move="R")["rounds"][0]["moves"] == "RR"
        bot.write_text("def player(previous):\n    return 'P'\n")
        assert play(page, start(page, None, "yours:mine"), move="R")["rounds"][0]["moves"] == "RP"
        bot.unlink()
        assert "mine.py" in start(page, None, "yours:mine")["error"]


def test_a_match_is_replaced_only_by_one_that_starts(page):
    running = start(page, None, "rock")
    assert "error" in start(page, None, "nobody", replaces=running["key"])
    assert play(page, running, move="P")["played"] == 1
    start(page, None, "rock", replaces=running["key"])
    assert "was replaced" in play(page, running, move="P")["error"]
    assert "restarted" in play(page, {"key": "from-an-earlier-run"}, move="P")["error"]


def test_start_in_a_second_tab_spares_a_tab_that_the_browser_has_frozen(page, monkeypatch):
    monkeypatch.setattr("throwdown.web.open_match.SILENT_SECONDS", 0)
    running = start(page, None, "rock")
    page.post("/api/matches", json=running["setup"] | {"replaces": running["key"]}, headers={"Throwdown-Viewer": "2"})
    assert play(page, running, move="P")["played"] == 1


def test_a_repeated_request_plays_no_round_twice(page):
    match = start(page, None, "rock")
    play(page, match, move="R")
    answers = [play(page, match, move="P", since=1) for _ in range(2)]
    assert answers[0] == answers[1] == page.get(f"/api/matches/{match['key']}?since=1").json()
    assert answers[1]["played"] == 2


def test_a_random_seed_is_kept_from_a_person_until_the_end(page):
    match = start(page, None, "random", rounds=2)
    reports = [match, play(page, match, move="R"), play(page, match, move="R")]
    assert [str(reports[2]["seed"]) in str(report) for report in reports] == [False, False, True]
    assert start(page, "rock", "rock")["seed"] is not None


def test_abandoned_matches_do_not_push_out_live_ones(page):
    played, watched = start(page, None, "rock"), start(page, "rock", "rock")
    play(page, played, move="R")
    for _ in range(MOST_MATCHES + 1):
        page.post(f"/api/matches/{start(page, 'rock', 'rock')['key']}/leave")
    assert "error" not in play(page, watched)
    for _ in range(MOST_MATCHES + 1):
        start(page, "rock", "rock")
    assert "error" not in play(page, played, move="R")


@pytest.mark.parametrize("method", ["start", "choose"])
def test_a_hung_player_is_named_and_holds_up_nobody_else(monkeypatch, method):
    monkeypatch.setattr("throwdown.web.open_match.PATIENCE_SECONDS", 0.3)
    release = threading.Event()
    hung = type("Hung", (Quitter,), {method: lambda self: release.wait() and Move.ROCK})
    with page_with(FactoryEntrant(hung), Quitter) as page:
        match = play(page, start(page, "yours:Quitter", "yours:Hung"), since=0)
        assert (match["played"], match["awaited"]) == (0, {"side": 1, "to": "start"})
        assert play(page, start(page, None, "rock", replaces=match["key"]), move="P")["played"] == 1
    release.set()
