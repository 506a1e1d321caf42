import pytest
from scipy import stats

from throwdown import InputError, load_results
from throwdown.tournament import evaluate, play_tournament
from throwdown.tournament.analysis import paired_difference
from throwdown.tournament.results.seed_folders import Seed


def scored(players, against="random", seed=1, rules="hundred", **more):
    return evaluate(players, against, rules, matches=8, seed=seed, exploitability=False, **more)


def ends(difference):
    return pytest.approx((difference.net.value - difference.net.ci95, difference.net.value + difference.net.ci95))


def test_the_same_seeds_give_a_paired_t_interval_and_others_welchs():
    [rock, paper], [other_paper] = scored(["rock", "paper"]), scored("paper", seed=2)
    nets = [each.opponents["random"].nets for each in (rock, paper, other_paper)]
    assert tuple(stats.ttest_rel(nets[0], nets[1]).confidence_interval()) == ends(paired_difference(rock, paper))
    welch = stats.ttest_ind(nets[0], nets[2], equal_var=False)
    assert tuple(welch.confidence_interval()) == ends(paired_difference(rock, other_paper))
    assert [paired_difference(rock, each).paired for each in (paper, other_paper)] == [True, False]


def test_shared_luck_cancels_between_stored_and_fresh_results(tmp_path):
    scored("abbey", ["random", "rock"], out=tmp_path)
    difference = paired_difference(tmp_path, scored("abbey", ["random", "paper"]))
    assert (difference.net.value, difference.net.ci95, list(difference.opponents)) == (0, 0, ["random"])


def test_runs_are_paired_by_the_seed_that_they_trained_with():
    bots = {"a/seed-1": "rock", "a/seed-2": "paper", "a/seed-3": "cycle"}
    bots |= {"b/seed-3": "scissors", "b/seed-1": "kris", "b/seed-2": "abbey"}
    evaluations = scored({Seed(name): bot for name, bot in bots.items()}, ["random", "quincy"])
    returns = {each.player: each.population_return.value for each in evaluations}
    a, b = ([returns[f"{side}/seed-{seed}"] for seed in (1, 2, 3)] for side in "ab")
    assert tuple(stats.ttest_rel(a, b).confidence_interval()) == ends(load_results(evaluations).compare("a", "b/"))
    welch = stats.ttest_ind(a[:2], b, equal_var=False)
    assert tuple(welch.confidence_interval()) == ends(paired_difference(evaluations[:2], evaluations[3:]))


def test_in_a_tournament_only_the_other_players_count():
    difference = play_tournament(["rock", "paper", "scissors"], "hundred").compare("paper", "scissors")
    assert (difference.net.value, list(difference.opponents)) == (200, ["rock"])


def test_what_cannot_be_compared_is_refused():
    with pytest.raises(InputError, match="different rules"):
        paired_difference(scored("rock"), scored("rock", rules="classic"))
    with pytest.raises(InputError, match="no opponent in common"):
        paired_difference(scored("rock"), scored("rock", "paper"))
