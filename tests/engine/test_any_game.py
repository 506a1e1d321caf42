from collections import Counter
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.games import descriptions
from throwdown import Player
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Bytes, Nothing, Record
from throwdown.engine.match import Match, replay
from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game import parse_rules
from throwdown.game.referee import DYNAMITE, FORFEIT, INVALID, MatchState
from throwdown.roster import resolve_one
from throwdown.tournament import play_match


class Spock(Player):
    def start(self):
        self.told = []

    def choose(self):
        assert self.match.payoff(self.match.move("spock"), self.match.move("rock")) == 1
        return self.match.move("spock")

    def result(self, you, them, outcome):
        self.told.append((you, them))


@given(descriptions(), st.data())
def test_each_round_scores_what_the_file_says(description, data):
    names, beats = description["moves"], description["beats"]
    rounds = data.draw(st.lists(st.tuples(st.sampled_from(names), st.sampled_from(names)), max_size=20))
    match = Match(rules := parse_rules(description), 1)
    for mine, theirs in rounds:
        match.step(names.index(mine), names.index(theirs))
    assert match.state.my_score == sum(beats[mine].get(theirs, 0) for mine, theirs in rounds)
    assert match.state.their_score == sum(beats[theirs].get(mine, 0) for mine, theirs in rounds)
    assert [state.my_score for state in replay(rules, match.moves)][-1:] == [match.state.my_score] * bool(rounds)


def test_a_player_names_its_moves_and_the_fourth_needs_no_stick():
    result = play_match(Spock, "always:move=lizard", "lizard-spock:rounds=10")
    assert (result.score, result.faults) == ((0, 10), (None, None))


def test_an_invalid_move_loses_most_and_a_forfeit_never_pays():
    match = Match(parse_rules("weighted:rounds=10,invalid=lose-round"), 1)
    match.step(INVALID, 0)
    assert (match.state.my_last, match.state.their_score) == (2, 2)
    match.step(FORFEIT, 0)
    assert match.state.their_score == 20


def test_noise_replaces_each_sides_move_with_the_stated_chance():
    match = Match(parse_rules("well:rounds=20000,noise=0.4"), 1)
    while not match.state.over:
        match.step(0, 0)
    thrown = [0.7, 0.1, 0.1, 0.1]
    expected = {(mine, theirs): thrown[mine] * thrown[theirs] for mine in range(4) for theirs in range(4)}
    seen = {pair: count / 20000 for pair, count in Counter(zip(*match.moves, strict=True)).items()}
    assert seen == pytest.approx(expected, abs=0.008)


def test_noise_throws_only_the_sticks_that_are_left():
    result = play_match("rock", "rock", "dynamite-strict:sticks=3,noise=1", seed=1)
    assert ([moves.count(DYNAMITE) for moves in result.moves], result.faults) == ([3, 3], (None, None))


def test_both_sides_are_told_what_was_thrown_and_compiled_play_agrees():
    rules, spock = parse_rules("lizard-spock:rounds=200,noise=0.3"), Spock()
    result = play_match(lambda: spock, "copycat", rules, seed=5)
    assert spock.told == list(zip(*result.moves, strict=True))
    assert result.moves == play_match(resolve_one("always:move=spock", rules), "copycat", rules, seed=5).moves
    assert result.moves != play_match(Spock, "copycat", rules, seed=6).moves


TENTHS = {"moves": ["a", "b", "c"], "beats": {"a": {"b": 0.1}, "c": {"a": 0.3}}}


@pytest.mark.parametrize(
    ("first", "second", "fields", "expected"),
    [
        ("A", "B", {"target": 1}, (10, (1, 0), 0)),
        ("A", "BBBC", {"rounds": 4}, (4, (0.3, 0.3), None)),
        ("A", "C" + "B" * 23, {"rounds": 24, "margin": 2}, (24, (2.3, 0.3), 0)),
    ],
)
def test_fractions_of_a_point_add_up_as_decimals(first, second, fields, expected):
    result = play_match(f"cycle:moves={first}", f"cycle:moves={second}", TENTHS | fields, seed=1)
    assert (result.rounds, result.score, result.winner) == expected
    *_, last = result.replay(parse_rules(TENTHS | fields))
    assert (last.my_score, last.their_score) == result.score


def test_equal_wins_draw_whatever_a_draw_is_worth():
    result = play_match("cycle:moves=PRRRRS", "rock", "classic:rounds=6,draw_points=0.1", seed=1)
    assert (result.score, result.winner) == ((1.4, 1.4), None)


class Rock(Player):
    def choose(self):
        return 0


class Clumsy(Record):
    moves: Annotated[Bytes, 4]


@kernel
def _clumsy(match: MatchState, settings: Clumsy, memory: Nothing) -> int:
    return int(settings.moves[match.played])


class ClumsyEntrant(CompiledEntrant):
    name = format = "clumsy"

    def program(self, rules, seed):
        return Program(_clumsy, Clumsy.new(moves=[DYNAMITE, DYNAMITE, 7, 0]))


@pytest.mark.parametrize("opponent", ["rock", Rock])
def test_rulings_are_the_same_compiled_or_not(opponent):
    result = play_match(opponent, ClumsyEntrant(), "dynamite:rounds=4,sticks=1,invalid=lose-round", seed=1)
    assert (result.water_rounds, result.invalid_rounds) == (((), (1,)), ((), (2,)))
    assert (result.sticks_as_water, result.invalid_moves) == ((0, 1), (0, 1))
    result = play_match(opponent, ClumsyEntrant(), "dynamite-strict:rounds=4,sticks=1", seed=1)
    assert (result.rounds, result.winner, result.faults) == (1, 0, (None, "threw dynamite with none left"))
