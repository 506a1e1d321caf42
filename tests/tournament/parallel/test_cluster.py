"""A real Ray cluster, started on loopback."""

import contextlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.tournament.players import wait_until
from tests.training.tiny import tiny
from throwdown import InputError
from throwdown.compiled.cache import cache_root
from throwdown.tournament import ordered_map, play_tournament
from throwdown.training.run import train

ENTRY = """
import random
from pathlib import Path
MOVES = Path(__file__).with_name("moves.txt").read_text()
def player(previous):
    return random.choice(MOVES)
"""


@pytest.fixture(scope="module", autouse=True)
def private_and_on_loopback():
    """Ray reads these when it is first imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # Otherwise Ray still calls home once, to say that usage stats are off.
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", "nowhere")
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        yield


@pytest.fixture(scope="module")
def address():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    # pytest's own folders have names too long for Ray's sockets.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Without this file Ray asks the cloud providers' metadata services where it is, even with usage stats off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        output = Path(home, "output")
        command = [Path(sys.executable).with_name("ray"), "start", "--head", "--block", "--disable-usage-stats"]
        command += ["--node-ip-address=127.0.0.1", f"--port={port}", f"--temp-dir={home}/ray", "--num-cpus=2"]
        command += ["--include-dashboard=false", "--object-store-memory=100000000"]
        environment = os.environ | {"HOME": home, "THROWDOWN_CACHE": str(cache_root()), "PYTHONUNBUFFERED": "1"}
        with output.open("w") as log:
            head = subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log, start_new_session=True)
        try:
            wait_until(lambda: "Ray runtime started" in output.read_text() or head.poll() is not None)
            assert head.poll() is None, output.read_text()
            yield f"127.0.0.1:{port}"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(head.pid, signal.SIGKILL)
            head.wait()


def test_ray_agrees_with_one_worker_without_the_callers_files(address, tmp_path):
    (folder := tmp_path / "entries").mkdir()
    (folder / "entry.py").write_text(ENTRY)
    (folder / "moves.txt").write_text("RRPS")
    arguments = {"players": [folder, "random", "mean"], "rules": "hundred", "seed": 2, "matches": 3}
    here = play_tournament(**arguments)

    def take_the_files_away(played, due):
        shutil.rmtree(folder, ignore_errors=True)

    there = play_tournament(**arguments, ray=address, progress=take_the_files_away)
    assert "".join(there.json_chunks()) == "".join(here.json_chunks())
    assert not any(standing.forfeits for standing in there.standings)


def test_seeds_trained_on_ray_equal_those_trained_here(address, tmp_path):
    (entry := tmp_path / "entry.py").write_text("def player(previous):\n    return previous or 'R'\n")
    config = tiny("steps=256", "ppo.matches=4", f"league.players=[{entry}]")
    here, there = (
        [file.read_bytes() for file in sorted(train(config, tmp_path / name, seeds=[1, 2], ray=ray).glob("*/agent*"))]
        for name, ray in (("here", None), ("there", address))
    )
    assert here == there
    assert list((tmp_path / "there" / "seed-2" / "tensorboard").iterdir())


def test_a_map_outlives_a_worker_and_passes_errors_on(address, tmp_path):
    died = str(tmp_path / "died")

    def square(number):
        if number == 2 and not Path(died).exists():
            Path(died).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if number < 0:
            raise InputError("no negatives")
        return number**2

    squares = ordered_map(square, [1, 2, 3, -1], ray=address)
    assert [next(squares) for _ in range(3)] == [1, 4, 9]
    assert Path(died).exists()
    with pytest.raises(InputError, match=r"^no negatives$"):
        next(squares)


def test_an_address_without_a_cluster_is_refused():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for wrong, message in [(f"127.0.0.1:{deaf.getsockname()[1]}", "refused"), ("local", "HOST:PORT")]:
            with pytest.raises(InputError, match=message):
                list(ordered_map(abs, [1], ray=wrong))


def test_a_task_that_keeps_losing_its_worker_gets_four_attempts_in_all(address, tmp_path):
    """Ray must make none itself: if it may make any, it makes them without end for a task killed for memory."""
    attempts = str(tmp_path / "attempts")

    def die(_):
        import ray

        with Path(attempts).open("a") as log:
            log.write(".")
        if Path(attempts).read_text() == ".":
            os.kill(os.getpid(), signal.SIGKILL)
        # What the caller gets when Ray's memory monitor kills a task that may not be retried.
        raise ray.exceptions.OutOfMemoryError("the node is running low on memory")

    with pytest.raises(InputError, match="4 workers in a row died"):
        list(ordered_map(die, [0], ray=address))
    assert Path(attempts).read_text() == "...."
