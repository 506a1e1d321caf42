"""The replies observation."""

from pathlib import Path

import pytest

from throwdown import InputError
from throwdown.agents import load_agent
from throwdown.agents.observer import Observer
from throwdown.agents.shapes import parse_observation
from throwdown.engine.program import opening_states, settle_first
from throwdown.game.rules import parse_rules


def features_after(mine, theirs, rules="dilemma"):
    rules = parse_rules(rules)
    states = opening_states(rules, [0])
    observer = Observer(parse_observation("replies:n=1", rules), rules, states)
    observer.look(0, 1)
    for pair in zip(rules.game.parse_moves(mine), rules.game.parse_moves(theirs), strict=True):
        settle_first(states, *map(int, pair))
        observer.look(0, 1)
    return observer.features[0]


def test_it_counts_each_joint_move_and_the_replies_to_it():
    features = features_after("CDCCD", "CCDCC")
    by_joint_move = features[6:30].reshape(4, 6)
    # Both cooperated twice, and were answered in kind; my defection was answered once, by theirs.
    assert by_joint_move[:, 0] == pytest.approx([2 / 4, 1 / 3, 2 / 4, 0])
    assert by_joint_move[:, 1] == pytest.approx([-2 / 3, -1 / 2, 1 / 3, 0])
    assert by_joint_move[:, 5] == pytest.approx([0.4, 0.2, 0.4, 0])
    assert features[30:38].tolist() == [-1, -1, 1, -1, -1, 1, -1, -1]


def test_it_is_the_same_in_a_match_of_any_length():
    short, long = (features_after("CDCCD", "CCDCC", f"dilemma:rounds={rounds}") for rounds in (6, 5000))
    assert short.tolist() == long.tolist()


def test_a_version_3_file_still_plays_as_it_did():
    mix = (
        load_agent(Path(__file__).parent / "fixtures" / "v3-dilemma.safetensors")
        .policy("CDDCDCC", "DDCCCDC", max_loss=None)
        .mix
    )
    assert mix[0] == pytest.approx(0.63944, abs=1e-4)


def test_it_is_refused_in_a_game_of_more_moves():
    with pytest.raises(InputError, match="needs a game of two moves, which well is not"):
        parse_observation("replies", parse_rules("well"))
