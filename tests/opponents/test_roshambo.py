"""The published figures are from Lanctot et al., arXiv 2303.03196, and OpenSpiel's cross-table."""

import ctypes
import pickle
import statistics
import subprocess
import sys

import pytest

from throwdown import InputError, Rules
from throwdown.engine.seat import Seat
from throwdown.game.rules import parse_rules
from throwdown.opponents.roshambo import RoshamboEntrant, roshambo_names
from throwdown.opponents.zoo import zoo_entrant
from throwdown.tournament.play.match import run_match


def net(first, second, seed):
    result = run_match(RoshamboEntrant(first), RoshamboEntrant(second), Rules(), seed)
    return result.score[0] - result.score[1]


def test_there_are_43_in_any_letter_case():
    assert len(roshambo_names()) == 43
    assert RoshamboEntrant("SUNNERVEBOT").name == "roshambo:sunNervebot"
    with pytest.raises(InputError, match='did you mean "greenberg"'):
        RoshamboEntrant("greenburg")


@pytest.mark.parametrize(
    ("first", "second", "published", "tolerance"),
    [
        ("copybot", "freqbot2", 600, 0),
        ("debruijn81", "freqbot2", 128, 0),
        ("granite", "copybot", 992.803, 5),
        ("rockbot", "sunNervebot", -976.261, 10),
        ("predbot", "mod1bot", -267.687, 40),
        ("textbot", "biopic", -134.751, 25),
    ],
)
def test_cells_of_the_published_table(first, second, published, tolerance):
    mean = statistics.mean(net(first, second, seed) for seed in range(8))
    assert mean == pytest.approx(published, abs=tolerance)


def test_greenbergs_population_return():
    nets = [net("greenberg", name, seed) for seed, name in enumerate(roshambo_names())]
    assert statistics.mean(nets) == pytest.approx(288.15, abs=15)


def test_the_seed_alone_decides_a_match_between_two_of_them():
    def moves(seed):
        entrant = pickle.loads(pickle.dumps(RoshamboEntrant("randbot")))
        return run_match(entrant, entrant, Rules(rounds=50), seed).moves

    first = moves(1)
    ctypes.CDLL(None).srandom(99)
    assert moves(1) == first
    assert len({*first, *moves(2)}) == 4


def test_interleaved_matches_do_not_disturb_each_other_or_the_process():
    def moves(seeds):
        seats = []
        for seed in seeds:
            with RoshamboEntrant("randbot").player() as player:
                seats.append(Seat(player, Rules(), "", seed))
        played = [[] for _ in seats]
        for _ in range(30):
            for seat, own in zip(seats, played, strict=True):
                own.append(seat.choose())
                seat.tell(own[-1], 0)
        return played

    libc = ctypes.CDLL(None)
    libc.srandom(7)
    undisturbed = libc.random()
    libc.srandom(7)
    assert moves([1, 2, 3]) == moves([1]) + moves([2]) + moves([3])
    assert libc.random() == undisturbed


def test_short_matches_leave_the_heap_intact():
    # In a process of its own, since a corrupt heap ends in an abort.
    program = """
from throwdown import Rules
from throwdown.opponents.roshambo import RoshamboEntrant, roshambo_names
from throwdown.engine.seat import Seat
for rounds in (1, 2, 10, 100):
    for name in roshambo_names():
        with RoshamboEntrant(name).player() as player:
            seat = Seat(player, Rules(rounds=rounds), "", 0)
            for index in range(rounds):
                assert 0 <= (move := seat.choose()) < 3, (name, seat.fault)
                seat.tell(move, index * index % 3)
"""
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr


def test_the_longest_match_allowed_is_played_out():
    result = run_match(RoshamboEntrant("iocainebot"), zoo_entrant("rock"), Rules(rounds=10_000), 0)
    assert result.wins[0] > 9_900


@pytest.mark.parametrize(
    ("spec", "message"), [("dynamite", "only rock-paper-scissors"), ("classic:rounds=100000", "at most 10,000 rounds")]
)
def test_rules_that_they_cannot_play_are_refused(spec, message):
    with pytest.raises(InputError, match=message):
        RoshamboEntrant("rockbot").check_rules(parse_rules(spec))


def test_without_openspiel_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match=r"pip install .*open.spiel"):
        RoshamboEntrant("greenberg")
