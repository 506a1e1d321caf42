import numpy as np
import pytest
from scipy import stats

from throwdown import InputError
from throwdown.engine.program import opening_states
from throwdown.game.referee import settle
from throwdown.game.rules import Rules
from throwdown.opponents.generated import STRONG_FAMILIES, family_shares
from throwdown.opponents.generated.strong import sampling, tiered
from throwdown.opponents.generated.strong.evasion import Evasion, EvasionState, evade
from throwdown.opponents.generated.strong.families import seat_swapped
from throwdown.predictors.names import GuessPlanner
from throwdown.tournament import play_match

READERS = "thompson", "shortlist", "geometric", "logistic", "forest", "tiered"


def mean_net(family, opponent, rules="classic"):
    scores = [play_match(f"generated:{family}", opponent, rules, seed=seed).score for seed in range(8)]
    return np.mean([mine - theirs for mine, theirs in scores])


@pytest.mark.parametrize("family", STRONG_FAMILIES)
def test_a_long_noisy_match_is_legal_and_repeats_for_a_seed(family):
    first, again, other = (
        play_match(f"generated:{family}", "markov", "classic:rounds=2100,noise=0.05", seed=seed) for seed in (0, 0, 1)
    )
    assert first.faults == (None, None)
    assert first == again
    assert first.moves != other.moves


@pytest.mark.parametrize("opponent", ["rock", "quincy", "kris", "step-ahead"])
@pytest.mark.parametrize("family", READERS)
def test_reads_a_bias_a_cycle_and_a_reaction(family, opponent):
    assert mean_net(family, opponent) > 600


@pytest.mark.parametrize("family", STRONG_FAMILIES)
def test_outwits_a_bot_that_models_it(family):
    assert mean_net(family, "abbey") > 30


def test_part_time_bots_give_up_part_of_their_winnings():
    assert 250 < mean_net("part-time", "rock") < 750


def test_a_wary_bot_hides_while_its_moves_would_lose_and_then_returns():
    match, state = opening_states(Rules(), [0])[0], EvasionState.new()
    evasion, played = Evasion.new(decay=0.5, floor=-0.5), []
    # It means to play rock throughout, against 50 rounds of paper and then scissors.
    for number in range(100):
        match["played"], match["their_last"] = number, 1 if number < 50 else 2
        played.append(evade(match, evasion, state, 0))
    assert set(played[1:50]) == {0, 1, 2}
    assert set(played[50:]) == {0}


@pytest.mark.parametrize("window", [1, 7, 255])
def test_a_selector_with_a_window_follows_a_strategy_that_won_most_in_it(window):
    settings, state = tiered.TieredSettings.new(n_selectors=1), tiered.TieredState.new()
    planner, match = GuessPlanner(settings.plan), opening_states(Rules(), [0])[0]
    planner.add_guess("echo t1")
    planner.add_guess("echo t2")
    settings.selectors[0] = 0, 2, window, [1] * 4, [0, 1, -1, 0], -np.inf
    theirs, payoffs = [0, *np.random.default_rng(0).integers(0, 3, 600)], []
    for played in range(600):
        tiered.tiered_step(match, settings, state)
        if played:
            picks = (np.array([[theirs[played]], [theirs[played - 1]]]) + range(3)) % 3
            scores = np.sum([np.zeros((2, 3)), *payoffs[-window:]], axis=0)
            assert state.selectors.picks[0] in picks[scores == scores.max()]
            payoffs.append((picks - theirs[played + 1] + 1) % 3 - 1)
        settle(match, 0, theirs[played + 1])


@pytest.mark.parametrize("count", [0, 3, 40])
def test_the_gamma_samples_follow_scipys_distribution(count):
    samples = np.zeros_like(sampling.NORMALS)
    sampling.sample_gammas(np.full_like(samples, count), sampling.NORMALS, samples)
    assert stats.kstest(samples, stats.gamma(count + 1).cdf).statistic < 0.02


@pytest.mark.parametrize(
    ("predictor", "twin"),
    [
        ("top t latest theirs 14", "top m latest mine 14"),
        ("best t-t1 after t1-m1,m2 decay 0.9", "best m-m1 after m1-t1,t2 decay 0.9"),
        ("top t longest my-steps 5", "top m longest their-steps 5"),
        ("top t latest turns 3", "top m latest turns 3"),
    ],
)
def test_a_twin_has_the_seats_swapped(predictor, twin):
    assert seat_swapped(predictor) == twin


@pytest.mark.parametrize("rules", ["dynamite", "weighted"])
def test_other_games_are_refused(rules):
    with pytest.raises(InputError, match="plays only rock-paper-scissors"):
        play_match("generated:forest", "random", rules)


def test_the_group_generated_leaves_them_out():
    assert not set(family_shares(Rules())) & set(STRONG_FAMILIES)
