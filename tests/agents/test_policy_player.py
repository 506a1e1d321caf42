import math

import numpy as np
import pytest
import torch

from throwdown import InputError
from throwdown.agents import PolicyPlayer
from throwdown.tournament import evaluate, play_match

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def shares(answer, rules="classic", **settings):
    result = play_match(PolicyPlayer(lambda _: answer, **settings), "copycat", rules, seed=1)
    assert result.faults == (None, None)
    return np.bincount(list(result.moves[0]), minlength=len(answer)) / result.rounds


def test_a_function_may_give_a_move():
    def beat_the_last(observation):
        return (observation[4:8].argmax() + 1) % 3

    assert play_match(lambda: PolicyPlayer(beat_the_last), "scissors", seed=1).wins == (999, 1)


@pytest.mark.parametrize(
    ("answer", "logits"),
    [
        ([1, 3, 0], False),
        ([0.5e308, 1.5e308, 0], False),
        (torch.tensor([0.25, 0.75, 0], requires_grad=True), False),
        ([1000, 1000 + math.log(3), -math.inf], True),
    ],
)
def test_moves_are_drawn_by_weights_or_by_logits(answer, logits):
    assert shares(answer, logits=logits) == pytest.approx([0.25, 0.75, 0], abs=0.04)


@pytest.mark.parametrize("max_loss", [None, 1000])
@pytest.mark.parametrize(("answer", "logits"), [([0, 0, 0, 1, 0], False), ([0, 0, 0, 9999, 0], True)])
def test_weights_never_spend_a_stick_that_is_not_there(answer, logits, max_loss):
    assert shares(answer, "dynamite-strict:sticks=2,rounds=20", logits=logits, max_loss=max_loss)[3] == 2 / 20


@pytest.mark.parametrize(
    ("answer", "logits", "reason"),
    [
        ([3, 5, -7], False, "for logits, pass logits=True"),
        ([0, 0, 0], False, "not all 0"),
        ([1, math.nan, 1], False, "finite"),
        ([1, math.inf, 1], False, "finite"),
        ([1, math.nan, 1], True, "NaN"),
        ([-math.inf] * 3, True, "finite"),
        ([1, 1], False, "each of the 3 moves"),
        (["a", "b", "c"], False, "a number"),
        (3, False, "from 0 to 2"),
        (0.5, False, "whole number"),
        (None, False, "whole number"),
    ],
)
def test_a_bad_answer_is_refused_with_a_warning(answer, logits, reason):
    with pytest.warns(RuntimeWarning, match=reason):
        result = play_match(PolicyPlayer(lambda _: answer, logits=logits), "rock", seed=1)
    assert result.rounds == 0
    assert reason in result.faults[0]


def test_a_policy_that_raises_is_warned_of_by_name():
    with pytest.warns(RuntimeWarning, match='"mine" forfeits its match: ZeroDivisionError'):
        (evaluation,) = evaluate(PolicyPlayer(lambda _: 1 // 0, name="mine"), "rock", matches=1, exploitability=False)
    assert (evaluation.player, evaluation.population_return.value) == ("mine", -1000)


@pytest.mark.parametrize("answer", [0, [1, 0, 0]])
def test_the_guard_bounds_the_loss_and_leaves_a_winning_policy_alone(answer):
    def net(opponent, max_loss, seed):
        mine, theirs = play_match(PolicyPlayer(lambda _: answer, max_loss=max_loss), opponent, "hundred", seed).score
        return mine - theirs

    assert net("paper", None, 1) == -100
    # A match's net varies by about 8, so the mean of 20 by about 2.
    assert np.mean([net("paper", 5, seed) for seed in range(20)]) == pytest.approx(-5, abs=5)
    assert net("scissors", 5, 1) == 100


def test_reset_clears_a_policys_memory_before_each_match():
    seen = []

    def paper_then_rock(observation):
        seen.append(observation)
        return int(len(seen) == 1)

    player = PolicyPlayer(paper_then_rock, reset=seen.clear)
    assert [play_match(player, "rock", "classic:rounds=3").moves[0] for _ in range(2)] == [b"\1\0\0"] * 2


@pytest.mark.parametrize("settings", [{"policy": "model.zip"}, {"max_loss": -1}, {"reset": True}])
def test_bad_settings_are_refused_at_once(settings):
    with pytest.raises(InputError):
        PolicyPlayer(**{"policy": np.argmax} | settings)


def test_an_observation_that_does_not_fit_is_refused_before_any_match():
    with pytest.raises(InputError, match="needs a game of two moves"):
        play_match(PolicyPlayer(np.argmax, "replies"), "random", "well")
