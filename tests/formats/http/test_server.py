import httpx
import pytest

from tests.formats.bots import fault_of, load, moves_of
from tests.formats.http.serving import served
from throwdown import InputError, Move, Player
from throwdown.game.entrant import FactoryEntrant

START = {"opponentName": "tests", "pointsToWin": 3, "maxRounds": 10, "dynamiteCount": 1}


class Copycat(Player):
    def choose(self):
        return self.match.their_moves[-1] if self.match.round else Move.PAPER


class Dice(Player):
    def choose(self):
        return self.match.rng.choice(self.match.legal_moves[:3])


@pytest.fixture(scope="module")
def copycat():
    with served(Copycat) as url, httpx.Client(base_url=url, trust_env=False) as client:
        yield client


@pytest.mark.parametrize("encoding", ["json", "data", "params"])
@pytest.mark.parametrize("field", ["opponentLastMove", "lastOpponentMove"])
def test_every_dialect_is_answered_as_the_spec_says(copycat, encoding, field):
    answers = [
        copycat.post("/start", **{encoding: START}),
        copycat.get("/move"),
        copycat.post("/move", **{encoding: {field: "Dynamite"}}),
        copycat.get("/move"),
    ]
    assert [(each.status_code, each.text) for each in answers] == [
        (200, ""),
        (200, '"PAPER"'),
        (200, ""),
        (200, '"DYNAMITE"'),
    ]


@pytest.mark.parametrize(
    ("method", "path", "content", "status", "reason"),
    [
        ("POST", "/move", {"content": b'{"opponentLastMove": '}, 400, "neither a JSON object nor a form"),
        ("POST", "/move", {"content": b'{"a":' * 3000}, 400, "neither"),
        ("POST", "/move", {"content": b"\xff\xfe\0"}, 400, "neither"),
        ("POST", "/move", {"json": ["ROCK"]}, 400, "neither"),
        ("POST", "/move", {"json": {}}, 400, "missing"),
        ("POST", "/move", {"json": {"opponentLastMove": "LIZARD"}}, 400, "LIZARD"),
        ("POST", "/move", {"json": {"opponentLastMove": "ROCK", "lastOpponentMove": "PAPER"}}, 400, "expected one"),
        ("POST", "/move", {"content": b" " * 20_000}, 413, "limit"),
        ("GET", "/move", {}, 409, "has been given"),
        ("POST", "/start", {"json": START | {"maxRounds": 10**9}}, 400, "maxRounds"),
        ("POST", "/start", {"json": START | {"dynamiteCount": -1}}, 400, "dynamiteCount"),
        ("POST", "/start", {"json": START | {"pointsToWin": True}}, 400, "pointsToWin"),
        ("POST", "/start", {"json": {"opponentName": "x"}}, 400, "missing"),
        ("POST", "/start", {"json": START, "headers": {"Throwdown-Rules": "chess"}}, 400, "unknown rule set"),
    ],
)
def test_a_bad_request_gets_a_reason_and_leaves_the_match_intact(copycat, method, path, content, status, reason):
    copycat.post("/start", json=START)
    copycat.get("/move")
    refusal = copycat.request(method, path, **content)
    assert refusal.status_code == status
    assert reason in refusal.json()["detail"]
    assert copycat.post("/move", json={"opponentLastMove": "SCISSORS"}).status_code == 200
    assert copycat.get("/move").json() == "SCISSORS"


def test_the_match_runs_in_order_to_the_target_that_start_gave(copycat):
    copycat.post("/start", json=START)
    assert copycat.post("/move", json={"opponentLastMove": "ROCK"}).status_code == 409
    # Two draws, so the third round is worth all three points.
    for theirs in ("PAPER", "PAPER", "ROCK"):
        assert copycat.get("/move").json() == "PAPER"
        copycat.post("/move", json={"opponentLastMove": theirs})
    assert "POST /start first" in copycat.get("/move").json()["detail"]


def test_our_client_brings_its_exact_rules():
    class Reporter(Player):
        def choose(self):
            return Move.PAPER if self.match.rules.spec == "hundred:rounds=4" else Move.ROCK

    with served(Reporter, bare=True) as url:
        assert moves_of(load(url), rules="hundred") == "PPPP"
        httpx.post(f"{url}/start", json=START, trust_env=False)
        assert httpx.get(f"{url}/move", trust_env=False).text == "ROCK"


def test_it_is_unpredictable_unless_seeded_and_then_whatever_the_order_of_matches():
    def matches(url, seeds):
        return [moves_of(load(url), "R" * 30, seed=seed) for seed in seeds]

    with served(Dice) as url:
        assert len(set(matches(url, [1, 1]))) == 2
    with served(Dice, seed=5) as url:
        first, second, second_again, first_again = matches(url, [1, 2, 2, 1])
    assert first == first_again != second == second_again


def test_a_player_that_knows_only_three_moves_still_serves_dynamite_matches():
    class ClassicOnly(FactoryEntrant):
        def check_rules(self, rules):
            if rules.has_dynamite:
                raise InputError("three moves only")

    with served(ClassicOnly(Copycat)) as url:
        assert moves_of(load(url), "DWR", "dynamite") == "PSP"


def test_a_player_that_fails_loses_with_its_reason_and_the_server_goes_on():
    class Fragile(Player):
        def choose(self):
            return 1 // (Move.SCISSORS not in self.match.their_moves)

    with served(Fragile) as url:
        assert "ZeroDivisionError" in fault_of(load(url))
        assert moves_of(load(url), "RR") == "PP"


def test_a_move_may_be_the_whole_body_as_the_dotnet_sample_has_it(copycat):
    copycat.post("/start", data=START)
    copycat.get("/move")
    assert copycat.post("/move", content="SCISSORS").status_code == 200
    assert copycat.get("/move").json() == "SCISSORS"
