"""Games by `payoffs`, and matches that end by chance."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from throwdown import InputError, Player, Rules
from throwdown.compiled.jit import kernel
from throwdown.compiled.records import Nothing
from throwdown.engine.match import Match
from throwdown.engine.program import CompiledEntrant, Program
from throwdown.game import parse_rules
from throwdown.game.payoffs import Game
from throwdown.game.referee import FORFEIT, INVALID, MatchState, utility
from throwdown.game.rules import stored_rules
from throwdown.tournament import play_match

DILEMMA = ((3, 0), (5, 1))
FIXTURES = Path(__file__).parent / "fixtures"


def game(payoffs, **fields):
    return parse_rules({"moves": [f"m{number}" for number in range(len(payoffs))], "payoffs": payoffs, **fields})


def played(rules, *rounds):
    match = Match(parse_rules(rules), 1)
    for pair in rounds:
        match.step(*pair)
    return match.state


@given(st.integers(2, 25), st.randoms())
def test_each_seat_scores_its_own_cell(count, random):
    tenths = np.random.default_rng(random.getrandbits(32)).integers(-50, 50, (count, count))
    rounds = [(random.randrange(count), random.randrange(count)) for _ in range(20)]
    state = played(rules := game(tenths / 10), *rounds)
    mine, theirs = [tenths[a, b] for a, b in rounds], [tenths[b, a] for a, b in rounds]
    assert (state.my_score, state.their_score) == (sum(mine) / 10, sum(theirs) / 10)
    assert (state.my_wins, state.their_wins) == (np.greater(mine, theirs).sum(), np.less(mine, theirs).sum())
    assert utility(state) == rules.utility(state.my_score, state.their_score) == state.my_score
    assert stored_rules(rules.to_json()) == rules


@pytest.mark.parametrize(
    "table",
    [
        "[[3, 0], [5, 1]]",
        "{D: {d: 1, c: 5}, C: [3, -0]}",
        "[[[3, 3], [0, 5]], [[5, 0], [1, 1]]]",
        "\n  c:\n    c: (3, 3)\n    d: (0, 5)\n  d: [5.0, 1]",
    ],
)
def test_ways_to_write_a_table(tmp_path, table):
    (tmp_path / "game.yaml").write_text(f"moves: [c, d]\npayoffs: {table}")
    rules = parse_rules(tmp_path / "game.yaml")
    assert (rules.game.payoffs, rules.ranking, rules.is_zero_sum) == (DILEMMA, "score", False)


def test_a_file_of_each_version_opens():
    assert parse_rules(FIXTURES / "version-1.yaml").game.payoffs == ((0, 2), (-2, 0))
    assert parse_rules(FIXTURES / "version-2.yaml").game.payoffs == ((-1, -3), (0, -2))
    assert parse_rules(FIXTURES / "version-3.yaml").game.mirrored.payoffs == ((1, -2, -0.5), (-1, 3, -1))
    assert parse_rules(FIXTURES / "version-1.yaml").to_json().keys().isdisjoint({"end_chance", "payoffs"})


def test_a_table_from_python_is_scored_the_same():
    rules = Rules("mine", rounds=10, game=Game(("c", "d"), DILEMMA))
    assert (play_match("always", "always", rules).score, rules.ranking) == ((30, 30), "score")
    with pytest.raises(InputError, match="2 rows of 2"):
        Rules(game=Game(("c", "d"), ((3, 0, 1), (5, 1, 1))))


def test_a_zero_sum_table_has_the_utility_of_the_same_game_by_beats():
    rules = parse_rules({"moves": ["rock", "paper", "scissors"], "payoffs": Rules().game.payoffs, "rounds": 10})
    score = play_match("paper", "rock", rules).score
    assert (score, rules.is_zero_sum, stored_rules(rules.to_json())) == ((10, -10), True, rules)
    assert rules.utility(*score) == Rules().utility(10, 0) == 10


@pytest.mark.parametrize(
    ("rules", "moves", "score"),
    [
        ("dilemma", (FORFEIT, 0), (0, 600)),
        ("chicken", (FORFEIT, 0), (-2000, 0)),
        ("chicken", (FORFEIT, FORFEIT), (-2000, -2000)),
        (FIXTURES / "version-2.yaml", (0, FORFEIT), (-100, -300)),
        ("dilemma:end_chance=0.1", (0, FORFEIT), (30, 0)),
        ("carykh", (0, FORFEIT), (3 * 239, 0)),
        ("pltw", (0, FORFEIT), (100 * 150, -250 * 150)),
        ("dilemma:invalid=lose-round", (INVALID, 1), (0, 5)),
        ("dilemma:invalid=lose-round", (INVALID, INVALID), (1, 1)),
    ],
)
def test_giving_up_never_pays(rules, moves, score):
    state = played(rules, moves)
    assert (state.my_score, state.their_score) == score


@pytest.mark.parametrize(
    ("rules", "rounds", "score"),
    [
        ("dilemma", [(0, 0)] * 7, 600),
        ("dilemma", [(1, 1)] * 7, 200),
        ("dilemma:rounds=10", [(1, 0)] * 5, 25 + 5 * (5 + 1) / 2),
        ("dilemma:target=100", [(0, 0)], 100),
        ("stag-hunt", [(1, 0)] * 7, 600),
    ],
)
def test_where_both_can_gain_a_survivor_gets_what_it_was_likely_to_earn(rules, rounds, score):
    assert played(rules, *rounds, (0, FORFEIT)).my_score == score


def test_a_counter_is_the_best_reply():
    assert [move.counter.name for move in parse_rules("stag-hunt").game.moves] == ["STAG", "HARE"]
    assert play_match("kris", "always", "stag-hunt").score == (3 + 199 * 4, 199 * 4)


def test_the_last_of_25_moves_plays_compiled():
    rules = game(np.arange(625).reshape(25, 25) - 100, rounds=10)
    assert play_match("always:move=m24", "always:move=m0", rules).score == (5000, -760)


class First(Player):
    def choose(self):
        return 0


@pytest.mark.parametrize(("end_chance", "shares"), [(0, [1 / 3] * 3), (0.5, [0.5, 0.25, 0.25])])
def test_a_match_does_not_end_by_chance_before_its_fewest_rounds(end_chance, shares):
    rules = parse_rules(f"classic:min_rounds=3,rounds=5,end_chance={end_chance}")
    lengths = [play_match("rock", "paper", rules, seed).rounds for seed in range(600)]
    assert [lengths.count(length) / 600 for length in (3, 4, 5)] == pytest.approx(shares, abs=0.06)
    assert (min(lengths), rules.per, rules.with_rounds(3).per) == (3, "round", "match")


def test_a_match_ends_by_chance_and_by_its_last_round_at_the_latest():
    rules = parse_rules("classic:end_chance=0.25,rounds=5")
    results = [play_match("rock", "paper", rules, seed) for seed in range(1000)]
    lengths = [result.rounds for result in results]
    expected = [0, *(0.25 * 0.75**rounds for rounds in range(4)), 0.75**4]
    assert np.bincount(lengths) / 1000 == pytest.approx(expected, abs=0.04)
    assert [play_match(First, "paper", rules, seed).rounds for seed in range(20)] == lengths[:20]
    assert all([state.their_score for state in each.replay(rules)][-1] == each.score[1] for each in results[:20])


@kernel
def _spy(match: MatchState, settings: Nothing, memory: Nothing) -> int:
    return int(match.noise_seed != 0 or match.rounds != 200)


class Spy(CompiledEntrant):
    name = format = "spy"

    def program(self, rules, seed):
        return Program(_spy, Nothing.new())


@pytest.mark.parametrize("other", [Spy(), First])
def test_a_compiled_player_can_read_nothing_of_the_end(other):
    result = play_match(Spy(), other, "dilemma:end_chance=0.05", seed=1)
    assert 1 < result.rounds < 200
    assert result.moves == (bytes(result.rounds),) * 2


def test_a_small_table_is_handed_to_players_at_the_size_that_stored_exports_compare_it_at():
    assert np.shape(Rules().opening()["payoffs"]) == (16, 16)
