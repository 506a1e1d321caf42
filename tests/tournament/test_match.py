import gc
import itertools
import types

import pytest

from tests.letters import spell_moves
from tests.tournament.players import scripted
from throwdown import InputError, Move, Player
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Nothing
from throwdown.engine.program import CompiledEntrant, CompiledPlayer, Program
from throwdown.engine.seat import Seat
from throwdown.game import parse_rules
from throwdown.game.entrant import Entrant, FactoryEntrant
from throwdown.game.referee import MatchState
from throwdown.game.rules import RULE_SETS
from throwdown.opponents.zoo import zoo_entrant
from throwdown.tournament import play_match
from throwdown.tournament.play.match import run_match

ROCK, PAPER = Move.ROCK, Move.PAPER


def test_the_json_of_a_known_match():
    assert play_match("abbey", "kris", seed=7).to_json() == {
        "players": ["abbey", "kris"],
        "rounds": 1000,
        "score": [498.5, 501.5],
        "wins": [498, 501],
        "draws": 1,
        "winner": 1,
        "forfeit": None,
        "seed": 7,
    }


@pytest.mark.parametrize("rules", RULE_SETS)
def test_compiled_bots_play_alike_in_a_kernel_and_from_python(rules):
    bots = zoo_entrant("random"), zoo_entrant("bias-breaker")
    wrapped = [FactoryEntrant(lambda bot=bot: CompiledPlayer(bot), bot.name) for bot in bots]
    seatings = itertools.product(*zip(bots, wrapped, strict=True))
    assert len({run_match(*seating, parse_rules(rules), 3) for seating in seatings}) == 1


@kernel
def _spend(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return 9 if match.played == 1 else 3


class Spender(CompiledEntrant):
    name, format = "spender", "test"

    def program(self, rules, seed):
        return Program(_spend, Nothing.new())


@pytest.mark.parametrize("opponent", [zoo_entrant("rock"), scripted("rock", "R")], ids=["compiled", "from Python"])
def test_rulings_are_recorded_by_round(opponent):
    result = run_match(opponent, Spender(), parse_rules("dynamite:sticks=2,rounds=5,invalid=lose-round"), 0)
    assert (result.invalid_rounds, result.water_rounds) == (((), (1,)), ((), (3, 4)))


def test_the_reported_seed_plays_the_match_again():
    first, other = play_match("random", "random"), play_match("random", "random")
    assert play_match("random", "random", seed=first.seed) == first
    assert len({*first.moves, *other.moves}) == 4


@pytest.mark.parametrize(
    ("rules", "score"),
    [("classic", [2, 998]), ("kaggle", [2, 997]), ("dynamite", [2, 1000]), ("dynamite-strict", [2, 1000])],
)
@pytest.mark.parametrize("fault", [None, 7, "R", True, ValueError("oops"), SystemExit(0)])
def test_a_fault_forfeits_and_the_opponent_gets_what_remains(rules, score, fault):
    result = play_match(scripted("faulty", [PAPER, PAPER, fault]), "rock", rules).to_json()
    assert (result["score"], result["winner"], result["rounds"]) == (score, 1, 2)
    assert (result["forfeit"]["player"], result["forfeit"]["round"]) == (0, 3)


def test_under_hundred_an_invalid_move_loses_a_round_but_a_crash_forfeits():
    assert play_match(scripted("sloppy", [PAPER, None, PAPER]), "rock", "hundred").score == (99, 1)
    crashed = play_match(scripted("broken", [PAPER, KeyError("x")]), "rock", "hundred")
    assert crashed.score == (1, 99)
    assert crashed.faults[0].startswith("KeyError: 'x'")


def test_a_forfeit_loses_even_from_far_ahead():
    result = play_match(scripted("quitter", [PAPER] * 999 + [None]), "rock")
    assert (result.score, result.winner) == ((999, 1), 1)


def test_if_both_forfeit_neither_wins():
    result = play_match(scripted("a", [None]), scripted("b", [9])).to_json()
    assert result["winner"] is None
    assert result["forfeit"]["also"] == {"player": 1, "round": 1, "reason": "invalid move: 9"}


def test_one_stick_too_many():
    lenient = play_match(scripted("spender", "D"), "rock", "dynamite:sticks=2,target=4")
    assert spell_moves(lenient.moves[0]) == "DDWWWW"
    strict = play_match(scripted("spender", "D"), "rock", "dynamite-strict:sticks=2,target=4")
    assert (strict.rounds, strict.faults) == (2, ("threw dynamite with none left", None))


def test_a_factory_that_fails_forfeits():
    assert "ZeroDivisionError" in play_match("rock", lambda: 1 / 0).faults[1]


def test_every_match_gets_a_fresh_player():
    class Tiring(Player):
        energy = 3

        def choose(self):
            self.energy -= 1
            return PAPER if self.energy >= 0 else ROCK

    entrant, rock = FactoryEntrant(Tiring), zoo_entrant("rock")
    assert [run_match(entrant, rock, parse_rules("hundred"), seed).wins for seed in (0, 1)] == [(3, 0), (3, 0)]


def reachable_from(root):
    found, waiting = {}, [root]
    while waiting:
        thing = waiting.pop()
        if id(thing) not in found and not isinstance(thing, type | types.ModuleType | types.FunctionType):
            found[id(thing)] = thing
            waiting += gc.get_referents(thing)
    return list(found.values())


def test_nothing_in_the_view_leads_to_the_opponent_or_the_referee():
    views = []

    class Spy(Player):
        def choose(self):
            views.append(self.match)
            return ROCK

    result = play_match(Spy, Spy, "classic:rounds=1", seed=123456789)
    mine, theirs = (reachable_from(view) for view in views)
    assert not [thing for thing in mine if isinstance(thing, Player | Entrant | Seat)]
    assert not {result.seed, views[1].seed} & {thing for thing in mine if isinstance(thing, int)}
    shared = [thing for thing in mine if any(thing is other for other in theirs)]
    assert not [thing for thing in shared if isinstance(thing, list | MatchState | type(views[0].rules))]


def test_tampering_with_the_view_fools_only_the_tamperer():
    class Forger(Player):
        def choose(self):
            self.match._state.my_score = 1e6
            object.__setattr__(self.match.rules, "rounds", 1)
            return ROCK

    assert play_match(Forger, "paper").score == (0, 1000)


def test_an_exclusive_entrant_cannot_play_itself():
    server = zoo_entrant("rock")
    server.exclusive = True
    with pytest.raises(InputError, match="cannot play itself"):
        play_match(server, server)
