import csv
import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from throwdown import InputError, Results
from throwdown.game.rules import Rules
from throwdown.tournament import MatchResult, evaluate, play_tournament
from throwdown.tournament.analysis import nash_averaging
from throwdown.tournament.results.measures.cross_table import read_cross_table
from throwdown.tournament.results.pairing import Pairing
from throwdown.tournament.results.series import Series
from throwdown.tournament.results.storage.settings import Participant

FIXTURES = Path(__file__).parent / "fixtures"


def results_of(outcomes):
    pairings = []
    for names, each in outcomes.items():
        series = Series(*(Participant(name, name) for name in names), Rules(), 0, len(each), None)
        for number, outcome in enumerate(each):
            series.add(number, MatchResult(names, 0, (0, 0), (0, 0), {1: 0, 0: 1}.get(outcome), (None, None), 0))
        pairings.append(Pairing(series))
    return Results("tournament", Rules(), pairings)


def table_of(nets):
    return {f"p{row}": {f"p{column}": float(net) for column, net in enumerate(each)} for row, each in enumerate(nets)}


@pytest.mark.parametrize("outcomes", [[1] * 750 + [0] * 250, [1] * 500 + [0.5] * 500])
def test_three_points_in_four_are_a_lead_of_191_elo(outcomes):
    ratings = elo_ratings(results_of({("weak", "strong"): [1 - outcome for outcome in outcomes]}))
    assert list(ratings) == ["strong", "weak"]
    assert ratings["strong"].value - 1500 == pytest.approx(200 * math.log10(3), abs=0.1)
    assert ratings["weak"].value - 1500 == pytest.approx(-200 * math.log10(3), abs=0.1)


def test_elo_intervals_cover_the_true_ratings():
    rng, truth = np.random.default_rng(0), {"a": 1700, "b": 1550, "c": 1450, "d": 1300}
    covered = []
    for _ in range(150):
        outcomes = {
            (one, other): rng.random(20) < 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            for one, other in itertools.combinations(truth, 2)
        }
        covered += [
            abs(each.value - truth[name]) < each.ci95 for name, each in elo_ratings(results_of(outcomes)).items()
        ]
    assert 0.92 < np.mean(covered) < 0.98


def test_a_player_that_never_lost_has_a_finite_rating_and_a_wide_interval():
    best = elo_ratings(results_of({("a", "b"): [1] * 5, ("a", "c"): [1] * 5, ("b", "c"): [1, 0]}))["a"]
    assert 1700 < best.value < 2500
    assert best.ci95 > 300


def test_nash_averaging_agrees_with_openspiel_on_the_published_table():
    ours = nash_averaging(read_cross_table(FIXTURES / "roshambo.csv"))
    theirs = list(csv.DictReader((FIXTURES / "roshambo-nash.csv").read_text().splitlines()))
    assert ours.weights == pytest.approx({row["player"]: float(row["weight"]) for row in theirs}, abs=1e-5)
    assert ours.ratings == pytest.approx({row["player"]: float(row["rating"]) for row in theirs}, abs=1e-3)


def test_of_many_equilibria_it_takes_the_one_of_greatest_entropy():
    # p0 and p1 draw, and p2 gains nothing so long as p1 has at least `least` of their mix.
    for least, expected in ((0.25, 0.5), (0.75, 0.75)):
        nets = [[0, 0, -least], [0, 0, 1 - least], [least, least - 1, 0]]
        weights = nash_averaging(table_of(nets)).weights
        assert weights == pytest.approx({"p0": 1 - expected, "p1": expected, "p2": 0}, abs=1e-6)


def test_a_player_that_is_just_level_with_the_mix_has_a_rating_of_zero():
    nash = nash_averaging(table_of([[0, 0, -1], [0, 0, 1], [1, -1, 0]]))
    assert nash.ratings == {"p0": 0, "p1": 0, "p2": 0}
    # Here p2 gains on any mix with more p0 than p1, which the most even mix only just avoids.
    assert nash.weights == pytest.approx({"p0": 0.5, "p1": 0.5, "p2": 0}, abs=1e-10)


@settings(max_examples=40)
@given(st.integers(1, 7), st.sampled_from([1, 1000]), st.integers(0, 10**6), st.data())
def test_nobody_beats_the_mix_and_a_duplicate_moves_no_other_rating(count, spread, seed, data):
    upper = np.triu(np.random.default_rng(seed).integers(-spread, spread + 1, (count, count)), 1)
    nets = upper - upper.T
    order = [*range(count), data.draw(st.integers(0, count - 1))]
    before, after = nash_averaging(table_of(nets)), nash_averaging(table_of(nets[order][:, order]))
    assert max(before.ratings.values()) == pytest.approx(0, abs=1e-6)
    assert sum(after.weights.values()) == pytest.approx(1)
    assert after.ratings == pytest.approx(before.ratings | {f"p{count}": before.ratings[f"p{order[-1]}"]}, abs=1e-6)


@pytest.mark.parametrize(
    ("upper", "weights"),
    [
        # In a cycle of three, each share is as the gap between the other two.
        ([[1e6, -1e-3], [2e-3]], [2e-3, 1e-3, 1e6]),
        ([[1e-3, -2e-3, 1e6], [3e-3, 1e6], [1e6]], [3, 2, 1, 0]),
        ([[1e-3, 1e6], [1e6]], [1, 0, 0]),
        ([[0, 1e-3, 1e6], [1e-3, 1e6], [1e6]], [1, 1, 0, 0]),
        ([[1e308, -1e308], [1e308]], [1, 1, 1]),
    ],
)
def test_small_gaps_count_beside_large_ones(upper, weights):
    nets = np.array([[0] * (len(weights) - len(row)) + row for row in [*upper, []]])
    nash = nash_averaging(table_of(nets - nets.T))
    assert [nash.weights[f"p{row}"] for row in range(len(weights))] == pytest.approx(
        np.divide(weights, sum(weights)), rel=1e-6, abs=0
    )
    assert [name for name in sorted(nash.ratings) if nash.ratings[name] == 0] == sorted(
        name for name, weight in nash.weights.items() if weight
    )


@settings(max_examples=60)
@given(st.integers(2, 9), st.integers(0, 10**6))
def test_nobody_gains_on_the_mix_whatever_the_sizes_of_the_gaps(count, seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.integers(-3, 4, (count, count)) * rng.choice([1e-3, 1e6], (count, count)), 1)
    nets, weights = upper - upper.T, nash_averaging(table_of(upper - upper.T)).weights
    mix = np.array([weights[f"p{row}"] for row in range(count)])
    assert np.all(nets @ mix <= 1e-9 * (np.abs(nets) @ mix))


def test_a_bot_entered_twice_moves_no_nash_average_though_it_plays_other_seeds():
    players = ["rock", "paper", "scissors", "random"]
    once, twice = (play_tournament(each, "hundred", matches=2, seed=1) for each in (players, [*players, "random"]))
    before = once.nash_averages().ratings
    assert twice.nash_averages().ratings == before | {"random (2)": before["random"]}


def test_an_evaluation_is_rated_against_the_hardest_mix_of_its_opponents():
    nash = evaluate(["paper", "scissors"], ["rock", "paper", "paper"], "hundred", matches=1).nash_averages()
    assert nash.weights == pytest.approx({"rock": 1 / 3, "paper": 1 / 3, "paper (2)": 1 / 3})
    assert nash.ratings == pytest.approx({"paper": 100 / 3, "scissors": 100 / 3})


@pytest.mark.parametrize(
    "text",
    [
        "player,a,'=b\na,,2\n'=b,-2,\n",
        "\ufeff;A;=b;\r\n\r\na;0;+2.0;\r\n=b;\u22122;0;\r\n;;;",
        "\n\ta\t=b\n=b\t-2\na\t\t2",
    ],
)
def test_a_cross_table_is_read_however_it_was_saved(tmp_path, text):
    (path := tmp_path / "table.csv").write_text(text)
    assert nash_averaging(read_cross_table(path)).ratings == {"a": 0, "=b": -2}


def test_an_accent_is_one_name_however_it_is_spelt(tmp_path):
    (path := tmp_path / "table.csv").write_text(",Zo\u00eb,b\nZoe\u0308,0,1\nb,-1,0", encoding="utf-8")
    assert read_cross_table(path)["Zo\u00eb"] == {"Zo\u00eb": 0, "b": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "first row"),
        ("a,b\n0,1\n-1,0\n", "holds numbers"),
        (",a,b\na,0,x\n", 'line 2: "x" is not a number'),
        (",a,b\na,0,nan\n", "not a number"),
        (",a,b\na,0,1,2\n", "an opponent above it"),
        (",a,b\na,0,1\na,0,1", "twice"),
        (",a,b\na,0,1\nb,-1,0\nTotal,-1,1", "summary"),
        (",a,b,c\na,,1,1\nb,-1,,\nc,-1,1,", '"b" has no net against "c"'),
        (",a,b,c\na,,1,\nb,-1,,\nc,-1,1,", '"a" has no net against "c"'),
    ],
)
def test_a_faulty_cross_table_is_refused(tmp_path, text, message):
    (path := tmp_path / "table.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        nash_averaging(read_cross_table(path))


def elo_ratings(results):
    return results.rated().elo
