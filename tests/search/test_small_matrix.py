import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from throwdown.search.simultaneous import solve_matrix
from throwdown.search.small_matrix import opposite, solve_small


def matrices(entries):
    row = st.tuples(entries, entries, entries)
    return st.tuples(row, row, row)


# Few distinct entries give the ties and repeated rows that trip closed forms up.
MATRICES = matrices(st.integers(-2, 2).map(float)) | matrices(st.integers(-3000, 3000).map(lambda n: n / 10))


@given(MATRICES)
def test_the_value_is_linear_programmings(rows):
    assert solve_small(rows)[0] == pytest.approx(solve_matrix(rows)[0], abs=1e-6)


@given(MATRICES)
def test_both_mixes_secure_the_value(rows):
    value, mix = solve_small(rows)
    _, their_mix = solve_small(opposite(rows))
    assert (sum(mix), sum(their_mix)) == pytest.approx((1, 1))
    assert min(*mix, *their_mix) >= 0
    assert min(mix @ np.array(rows)) == pytest.approx(value, abs=1e-6)
    assert max(np.array(rows) @ their_mix) == pytest.approx(value, abs=1e-6)
