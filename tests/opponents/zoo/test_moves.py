"""Each bot plays these moves against those. The expected moves are worked out from its description."""

import itertools
from collections import Counter

import pytest

from tests.letters import spell_moves
from tests.opponents.scripts import match_of, options, replies
from throwdown import Move, Rules
from throwdown.compiled.records import Nothing
from throwdown.game.referee import MatchState
from throwdown.opponents.zoo.kata import GuesstimaterState, guesstimater

RANDOM_MOVES = "RSPPRSSSRPRRPSPRSSPRPPSRRSPSRP"
BEATS = {"R": "P", "P": "S", "S": "R"}


def rounds_of(spec, seed=0):
    """For each round after the first: its last move, the opponent's, how that round ended, and its move now."""
    theirs = RANDOM_MOVES * 10
    mine = replies(spec, theirs, seed=seed)
    for before, against, now in zip(mine, theirs, mine[1:], strict=False):
        yield before, against, "draw" if before == against else "win" if before == BEATS[against] else "loss", now


def runs(letters):
    return [len(list(run)) for _, run in itertools.groupby(letters)]


@pytest.mark.parametrize(
    ("spec", "against", "plays"),
    [
        ("rock", "RPS", "R R R"),
        ("paper", "RPS", "P P P"),
        ("scissors", "RPS", "S S S"),
        ("queue", "RRRRR", "R S S R S"),
        ("quincy", "RRRRRRR", "R P P S R R P"),
        ("cycle", "RRRR", "R P S R"),
        ("cycle:moves=rrPS", "RRRRR", "R R P S R"),
        ("random", "RRR", "* * *"),
        ("bias-breaker", "PSRPSSR", "P S R P S R R"),
        ("bias-flipper", "PPSSPPR", "R S S S S R S"),
        ("bias-inverter", "PPSSR", "P P PS * *"),
        ("majority", "RPPSSSR", "R P R S S R R"),
        ("kris", "RPSS", "P P S R"),
        ("copycat", "SPRR", "R S P R"),
        ("mrugesh", "RRPPPS", "R RP P P PS S"),
        ("mrugesh", "RRRRRRPPPPPPP", "R RP P P P P P P P P P PS S"),
        ("ngram:n=2", "SSPSSPSS", "R R R P P S R R"),
        ("ngram:n=0", "SPPR", "R R S S"),
    ],
)
def test_classic_moves(spec, against, plays):
    assert options(spec, against) == plays


@pytest.mark.parametrize(
    ("spec", "against", "plays"),
    [
        ("kris", "DRWS", "P * P *"),
        ("copycat", "DPWS", "R * P *"),
        ("bias-breaker", "SDDWWR", "P R R R R R"),
        ("bias-inverter", "RDWDWR", "P P P P P P"),
        ("majority", "PDDWR", "R S S S S"),
        ("mrugesh", "PPDDDWWWWWWWWR", "R RS S S S S S S S S S S S S"),
        ("abbey", "SDSWSR", "P P * R * R"),
        ("ngram:n=1", "SDSWSR", "R R * R * R"),
        ("game-theory", "DDW", "* * *"),
        ("game-theory-defence", "WDR", "* * *"),
        ("mean", "DDD", "* * *"),
        ("step-ahead", "DWD", "* * *"),
        ("cycle:moves=DW", "RRRRRR", "D W D W D W"),
    ],
)
def test_moves_under_dynamite(spec, against, plays):
    assert options(spec, against, "dynamite") == plays


def test_cycle_stops_throwing_dynamite_when_it_has_none():
    assert options("cycle:moves=D", "RRRR", "dynamite:sticks=2") == "D D * *"


def beat_theirs(mine, theirs):
    return BEATS[theirs]


def repeat(mine, theirs):
    return mine


def copy_theirs(mine, theirs):
    return theirs


@pytest.mark.parametrize(
    ("spec", "habits"),
    [
        ("irrflug", {"win": repeat}),
        ("mean", {"win": repeat, "draw": copy_theirs, "loss": copy_theirs}),
        ("step-ahead", {"draw": repeat, "loss": beat_theirs, "win": lambda mine, theirs: BEATS[BEATS[theirs]]}),
        (
            "step-ahead:as_coded=true",
            {"draw": repeat, "loss": beat_theirs, "win": lambda mine, theirs: mine.replace("R", "P")},
        ),
        ("game-theory", {"loss": beat_theirs, "win": copy_theirs}),
        ("game-theory-defence", {"loss": copy_theirs, "win": copy_theirs}),
        ("second-guess", dict.fromkeys(("win", "draw", "loss"), repeat)),
        ("second-guess:counters=0", dict.fromkeys(("win", "draw", "loss"), lambda mine, theirs: BEATS[mine])),
    ],
)
def test_reactions_to_the_last_round_and_chance_otherwise(spec, habits):
    played = {}
    for mine, theirs, outcome, move in itertools.chain(*(rounds_of(spec, seed) for seed in range(3))):
        played.setdefault((mine, theirs, outcome), set()).add(move)
    assert {outcome for _, _, outcome in played} == {"win", "draw", "loss"}
    for (mine, theirs, outcome), moves in played.items():
        assert moves == ({habits[outcome](mine, theirs)} if outcome in habits else set("RPS"))
    assert options(spec, "R") == "*"


@pytest.mark.parametrize(
    ("spec", "shares"),
    [
        ("random", (1 / 3, 1 / 3, 1 / 3)),
        ("biased", (0.5, 0.25, 0.25)),
        ("biased:favourite=S,chance=0.8", (0.1, 0.1, 0.8)),
        ("no-repeat:favourite=paper,chance=1", (0.25, 0.5, 0.25)),
        ("no-repeat:n=3,favourite=rock,chance=0", (0, 0.5, 0.5)),
    ],
)
def test_shares_of_each_move(spec, shares):
    moves = match_of(spec, "rock", "classic:rounds=30000").moves[0]
    assert [moves.count(move) / len(moves) for move in range(3)] == pytest.approx(shares, abs=0.01)


@pytest.mark.parametrize(("spec", "longest"), [("", 1), (":n=3", 3), (":n=2,favourite=rock", 2)])
def test_no_repeat_has_runs_up_to_its_limit(spec, longest):
    assert max(runs(match_of(f"no-repeat{spec}", "rock").moves[0])) == longest


def test_streaky_changes_only_between_streaks():
    assert {length % 4 for length in runs(replies("streaky:n=4", "R" * 200))} == {0}
    assert options("streaky:n=4", "RRRRR") == "* * * * *"


def test_switcher_keeps_a_habit_that_wins_and_leaves_one_that_loses():
    endings = {replies("switcher:patience=2", "R" * 600, seed=seed)[-30:] for seed in range(20)}
    assert "P" * 30 in endings
    assert "S" * 30 not in endings
    assert "S" * 30 in {replies("switcher:patience=99", "R" * 30, seed=seed) for seed in range(60)}


def test_dynamite_on_draw_throws_after_each_draw_until_it_runs_out():
    mine = replies("dynamite-on-draw", "R" * 100, "dynamite:sticks=5")
    after_draws = [index + 1 for index, move in enumerate(mine) if move == "R"]
    assert [index for index, move in enumerate(mine) if move == "D"] == after_draws[:5]
    assert options("dynamite-on-draw", "R", "dynamite") == "*"


@pytest.mark.parametrize(
    ("against", "plays"),
    [
        # It wins throughout, so it stays bias-breaker.
        ("R" * 15, "P " * 15),
        # It loses 5 of 5, then as game-theory beats the move that it lost to.
        ("R" * 6 + "S" * 5 + "R", "P " * 11 + "R"),
        # It loses 6 of 10, but never 5 running.
        ("R" * 8 + "SSSRSSS" + "R", "P " * 15 + "R"),
        # It draws 7 of 14, after which game-theory is random.
        ("R" * 8 + "PPPRPPPP" + "R", "P " * 16 + "*"),
    ],
)
def test_guesstimater_moves_on_when_bias_breaker_fails(against, plays):
    assert options("guesstimater", against) == plays.strip()


def test_guesstimater_takes_its_strategies_in_turn():
    settings, review = Nothing.new(), GuesstimaterState.new()
    # Every round is lost to rock: the first two strategies answer with paper, and the third copies the rock.
    lost_to_rock = MatchState.new(**Rules().opening() | {"played": 1, "their_last": 0, "last_outcome": -1})
    assert spell_moves(guesstimater(lost_to_rock, settings, review) for _ in range(20)) == "PPPPPPPPPRRRRRPPPPPP"


def test_guesstimater_spreads_its_sticks_over_the_match():
    quarters = Counter()
    for seed in range(20):
        moves = match_of("guesstimater", "random", "dynamite", seed).moves[0]
        quarters.update(4 * index // len(moves) for index, move in enumerate(moves) if move == Move.DYNAMITE)
    assert [quarters[quarter] / 20 for quarter in range(4)] == pytest.approx([25] * 4, abs=4)
