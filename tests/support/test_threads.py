import threading
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from throwdown.support.threads import ThreadPool, split


@given(st.integers(1, 500), st.integers(1, 40))
def test_shares_cover_every_item_once_and_evenly(count, parts):
    shares = [range(*share) for share in split(count, parts)]
    assert [item for share in shares for item in share] == list(range(count))
    assert 1 <= min(map(len, shares)) >= max(map(len, shares)) - 1


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_results_keep_the_order_of_the_items(workers):
    with closing(ThreadPool(workers)) as threads:
        assert threads.map(str, range(100)) == [str(number) for number in range(100)]


def test_a_slow_item_holds_up_no_other():
    neighbour_done = threading.Event()

    def work(item):
        if item == 1:
            neighbour_done.set()
        return neighbour_done.wait(10) if item == "slow" else True

    with closing(ThreadPool(2)) as threads:
        assert all(threads.map(work, ["slow", 1, 2, 3]))
