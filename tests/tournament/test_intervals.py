import numpy as np
import pytest
from scipy import stats

from throwdown.tournament.results.statistics import Estimate, average, mean_interval, sum_interval, total

FIRST, SECOND = [3.0, 9, 4, 12, 7], [20.0, -5, 31, 2, 18, 40, 11]


def half_width(test):
    low, high = test.confidence_interval()
    return pytest.approx((high - low) / 2)


def test_a_mean_has_students_interval():
    assert mean_interval(FIRST).value == 7
    assert mean_interval(FIRST).ci95 == half_width(stats.ttest_1samp(FIRST, 0))


def test_a_difference_has_welchs_interval():
    difference = total([mean_interval(FIRST), mean_interval(SECOND).times(-1)])
    assert difference.ci95 == half_width(stats.ttest_ind(FIRST, SECOND, equal_var=False))


def test_a_sum_is_its_mean_scaled():
    assert sum_interval(FIRST).value == 35
    assert sum_interval(FIRST).ci95 == pytest.approx(5 * mean_interval(FIRST).ci95)


def test_one_sample_has_no_interval_and_equal_ones_a_narrow_one():
    assert f"{mean_interval([4])}" == "4.0"
    assert average([mean_interval([4]), mean_interval([5])]).ci95 is None
    assert f"{average([mean_interval([4, 4]), mean_interval([5, 5])]):+.1f}" == "+4.5 ± 0.0"


def test_intervals_over_unequal_opponents_cover_the_truth():
    rng = np.random.default_rng(0)
    trials = [average(mean_interval(rng.normal(0, spread, 5)) for spread in (5, 25, 100)) for _ in range(1000)]
    assert 0.93 < np.mean([abs(trial.value) < trial.ci95 for trial in trials]) < 0.97


@pytest.mark.parametrize(
    ("spec", "shown"), [("", "-0.04"), (".1f", "0.0"), (".0f", "0"), ("+z.1f", "+0.0"), (">+4.0f", "  +0")]
)
def test_a_value_that_rounds_to_zero_has_no_minus_sign(spec, shown):
    assert format(Estimate(-0.04), spec) == shown


def test_an_estimate_shows_the_first_digit_of_its_interval():
    estimates = Estimate(0.6789, 0.002**2), Estimate(12.34, 1), Estimate(0.002, 1e-40)
    assert list(map(repr, estimates)) == ["0.679 ± 0.004", "12.3 ± 2.0", "0.002 ± 0.000"]


def test_estimates_from_one_sample_are_equal_if_their_values_are():
    first, again, other = (mean_interval([value]).times(2) for value in (1, 1, 2))
    assert first == again != other and len({first, again, other}) == 2
