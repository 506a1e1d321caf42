import contextlib

import pytest
from fastapi.testclient import TestClient

from tests.agents.random_agents import save_untrained_agent
from tests.letters import spell_moves
from tests.opponents.scripts import match_of
from throwdown import InputError, Move, Player, Rules
from throwdown.game.entrant import Entrant
from throwdown.web.app import create_app
from throwdown.web.arena import MOST_MATCHES
from throwdown.web.menu import Menu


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


def page_with(*players):
    return TestClient(create_app(Menu(players, Rules())), base_url="http://127.0.0.1:8765")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with page_with(save_untrained_agent(tmp_path_factory.mktemp("web") / "a.safetensors"), "pacer") as client:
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
        match = start(page, None, "named-0", seed=1)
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
    assert {"named-0", "abbey", "roshambo:greenberg"} <= offered["classic"]
    assert offered["classic"].isdisjoint({"named-1", "pacer"})
    assert {"named-1", "pacer", "abbey"} <= offered["dynamite"]
    assert offered["dynamite"].isdisjoint({"named-0", "roshambo:greenberg"})


def test_the_browser_cannot_name_what_is_not_on_the_menu(page, tmp_path):
    for spec in (str(save_untrained_agent(tmp_path / "b.safetensors")), "cycle:moves=R", "zoo", "named-2", "pacer"):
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
        report = start(page, "rock", "named-0")
        while not report["verdict"]:
            report = play(page, report, count=10)
        assert (report["played"], report["verdict"], entrant.open) == (2, "rock wins.", 0)
        assert report["faults"][1].startswith("RuntimeError: had enough")


def test_only_the_latest_matches_stay_open():
    entrant = Counted("many")
    with page_with(entrant) as page:
        in_use, idle = start(page, "rock", "rock"), start(page, "rock", "named-0")
        for _ in range(MOST_MATCHES + 2):
            start(page, "rock", "named-0")
            assert "error" not in play(page, in_use)
        assert entrant.open == MOST_MATCHES - 1
        assert "was closed" in play(page, idle)["error"]
    assert entrant.open == 0


def test_a_bot_that_plays_one_match_at_a_time_gets_only_one():
    entrant = Counted("server", exclusive=True)
    with page_with(entrant) as page:
        start(page, "rock", "named-0")
        start(page, "named-0", "rock")
        assert entrant.open == 1
        assert "cannot play itself" in start(page, "named-0", "named-0")["error"]
