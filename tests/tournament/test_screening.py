"""Giving up on entries that always hang."""

import json

import pytest

from tests.formats.bots import PAPER, write
from tests.tournament.players import scripted, witness
from throwdown import Move, Player
from throwdown.formats import LoadOptions
from throwdown.game.entrant import FactoryEntrant
from throwdown.game.player import Forfeit
from throwdown.tournament import play_tournament

MOVE = "timed out: it took more than the 10 s limit for a move"
FIELD = ["random", "rock", "paper", "kris", "mean", "abbey"]


def timed(name, script):
    """Stands for an entry in a process of its own, without the waiting."""
    entrant = scripted(name, script)
    entrant.timed = True
    return entrant


def play(players, **arguments):
    return play_tournament(players, "classic:rounds=5", seed=1, **arguments)


def waits(tournament, name):
    faults = [match.faults[match.players.index(name)] for match in tournament.matches() if name in match.players]
    return sum(fault is not None and fault.startswith("timed out") for fault in faults)


@pytest.mark.parametrize("name", ["aaa", "zzz"])
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([Forfeit(MOVE)], 3),
        ([0, 0, Forfeit(MOVE)], 3),
        ([Forfeit("timed out: POST /start took more than the 35 s limit for loading")], 1),
        ([0, Forfeit("timed out: it took more than the 300 s limit for a match")], 45),
    ],
)
def test_only_a_few_matches_wait_for_it(name, script, expected, caplog):
    others = [timed(f"fine-{number}", "RPS") for number in range(3)]
    tournament = play([timed(name, script), *others, *FIELD])
    assert waits(tournament, name) == expected
    assert (tournament.standings[-1].player, tournament.standings[-1].forfeits) == (name, 45)
    assert sum(standing.forfeits for standing in tournament.standings) == 45
    assert (f"Giving up on {name}" in caplog.text) == (expected < 45)


def test_opponents_that_forfeit_first_do_not_clear_it():
    broken = [timed(f"broken-{number}", [ValueError()]) for number in range(5)]
    tournament = play([timed("hangs", [0, Forfeit(MOVE)]), *broken, *FIELD])
    assert waits(tournament, "hangs") == 3


def test_an_entry_that_hangs_against_only_some_plays_all_its_matches(tmp_path):
    bot = "import throwdown, time\nclass Shy(throwdown.Player):\n"
    bot += "    def choose(self): return time.sleep(60 * (self.match.opponent == 'rock')) or 1"
    players = [write(tmp_path, {"shy.py": bot}), "rock", "scissors"]
    tournament = play(players, matches=3, options=LoadOptions(move_seconds=0.3))
    assert (waits(tournament, "Shy"), sum(standing.forfeits for standing in tournament.standings)) == (3, 3)


def test_a_hang_is_seen_where_a_match_has_less_time_than_a_move(tmp_path):
    bot = write(tmp_path, {"hangs.py": "import time\ndef player(prev): return time.sleep(60 * len(prev)) or 'P'"})
    assert waits(play([bot, "rock"], options=LoadOptions(match_seconds=0.3)), "hangs") == 3


def test_workers_and_interruptions_change_nothing(tmp_path):
    def results(dawdle=False, **arguments):
        hangers = [timed(name, [0, 1, Forfeit(MOVE)]) for name in ("ann", "zed")]
        players = [*hangers, timed("fine", "RP"), witness(tmp_path / "diary", dawdle), "random"]
        return "".join(play(players, matches=2, **arguments).json_chunks())

    alone = results(out=tmp_path / "out")
    assert alone.count("given up on") > 5
    assert results(dawdle=True, workers=2) == alone
    log = tmp_path / "out" / "matches.jsonl"
    lines = log.read_text().splitlines(keepends=True)
    for kept in (1, 3, 4, 12):
        log.write_text("".join(lines[:kept]))
        assert results(out=tmp_path / "out", resume=True) == alone


def test_a_real_entry_is_given_up_on_and_has_a_way_back(tmp_path):
    flag = tmp_path / "mended"
    bot = f"import os, time\ndef player(prev): return time.sleep(60 * (not os.path.exists({str(flag)!r}))) or 'P'"
    write(tmp_path / "entries", {"hangs.py": bot, "fine.py": PAPER})
    arguments = {"players": [tmp_path / "entries", "rock"], "out": tmp_path / "out", "resume": True}
    assert waits(play(**arguments, options=LoadOptions(move_seconds=0.3)), "hangs") == 3
    flag.touch()
    assert play(**arguments).standings[-1].forfeits == 10
    assert not any(standing.forfeits for standing in play(**arguments, replay_forfeits=True).standings)
    assert not any(standing.forfeits for standing in play(**arguments).standings)
    log = (tmp_path / "out" / "matches.jsonl").read_text().splitlines()
    assert ["hangs" in json.loads(line)["players"] for line in log[15:]] == [True] * 10


def test_a_resumed_run_agrees_with_a_fresh_one_whatever_field_was_stored(tmp_path):
    class Picky(Player):
        def choose(self):
            if Move.ROCK in self.match.their_moves:
                raise Forfeit(MOVE)
            return Move.SCISSORS

    (picky := FactoryEntrant(Picky, "picky")).timed = True
    rocks = [scripted(f"rock-{number}", "R") for number in range(8)]
    scores = []
    for field in ([picky, "paper"], [picky, "paper", *rocks], [picky, "paper", rocks[0]]):
        fresh, resumed = play(field, matches=1), play(field, matches=1, out=tmp_path, resume=True)
        assert "".join(resumed.json_chunks()) == "".join(fresh.json_chunks())
        scores += [match.score for match in fresh.matches() if match.players == ("paper", "picky")]
    assert scores == [(0, 5), (5, 0), (0, 5)]
