import os
import threading
import time

import pytest

from tests.tournament.players import wait_until
from throwdown import InputError
from throwdown.parallel import ordered_map


def test_one_worker_is_this_process():
    assert list(ordered_map(lambda _: os.getpid(), range(2))) == [os.getpid()] * 2


def test_results_keep_their_order_then_an_error_interrupts_the_rest(tmp_path, capfd):
    def work(item):
        print("chatter", flush=True)
        if item == "slow":
            wait_until((tmp_path / "endless").exists)
        (tmp_path / item).touch()
        if item == "bad":
            raise InputError("a bad item")
        if item == "endless":
            try:
                time.sleep(600)
            except KeyboardInterrupt:
                (tmp_path / "saved").touch()
                raise
        return item, os.getpid()

    results = ordered_map(work, ["slow", "quick", "bad", "endless"], workers=2)
    (first, one), (second, other) = next(results), next(results)
    assert (first, second) == ("slow", "quick")
    assert len({one, other, os.getpid()}) == 3
    with pytest.raises(InputError, match="a bad item"):
        next(results)
    assert (tmp_path / "saved").exists()
    assert capfd.readouterr().out == ""


def test_a_task_that_kills_every_worker_is_reported(monkeypatch):
    monkeypatch.setattr("throwdown.parallel.local.ATTEMPTS", 1)
    with pytest.raises(InputError, match="died on the same task"):
        list(ordered_map(os._exit, [1, 1], workers=2))


def test_what_cannot_be_sent_is_reported():
    lock = threading.Lock()
    with pytest.raises(InputError, match="use one worker"):
        list(ordered_map(lambda _: lock.locked(), range(2), workers=2))
