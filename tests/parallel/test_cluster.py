"""A real Ray cluster, started on loopback."""

import importlib
import os
import secrets
import shutil
import signal
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.tournament.players import wait_until
from tests.training.tiny import tiny
from throwdown import InputError
from throwdown.compiled.cache import cache_root
from throwdown.parallel import ordered_map
from throwdown.parallel.cluster import RayPool
from throwdown.tournament import play_tournament
from throwdown.training.config.loading import load_config
from throwdown.training.run import train
from throwdown.training.sweep import side_by_side

NODE = {"node_ip_address": "127.0.0.1", "object_store_memory": 100_000_000}
ENTRY = """
import random
from pathlib import Path
MOVES = Path(__file__).with_name("moves.txt").read_text()
def player(previous):
    return random.choice(MOVES)
"""
STUDY = {
    "entry.py": "def player(previous):\n    return previous or 'R'\n",
    "favourite.py": "def move():\n    return 1\n",
    "own_players.py": """
import favourite, throwdown
class Favourite(throwdown.Player):
    def choose(self):
        return favourite.move()
""",
    "sizes.py": """
import os, pathlib, time
if marker := os.environ.get("HANG_AFTER_TOUCHING"):
    pathlib.Path(marker).touch()
    time.sleep(300)
def size(policy):
    return policy.square().mean()
""",
    "mine.py": """
import sizes
def loss(batch, output, terms):
    return terms | {"caution": sizes.size(output.policy)}
""",
}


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
def cluster():
    """Ray's own way to put several nodes on one machine."""
    from ray.cluster_utils import Cluster

    # pytest's own folders have names too long for Ray's sockets.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, pytest.MonkeyPatch.context() as patch:
        # Without this file Ray asks the cloud providers' metadata services where it is, even with usage stats off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        for name, value in {"THROWDOWN_CACHE": str(cache_root()), "HOME": home, "RAY_TMPDIR": home}.items():
            patch.setenv(name, value)
        cluster = Cluster(shutdown_at_exit=False, enable_token_auth=True)
        try:
            # A killed node is then noticed in three seconds, not twenty.
            checks = {"health_check_period_ms": 1000, "health_check_failure_threshold": 3}
            cluster.add_node(num_cpus=2, include_dashboard=False, _system_config=checks, **NODE)
            yield cluster
        finally:
            cluster.shutdown()


@pytest.fixture(scope="module")
def address(cluster):
    assert cluster.address.startswith("127.0.0.1:")
    return cluster.address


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


def test_a_run_goes_to_a_gpu_node_that_lacks_its_files_and_outlives_it(cluster, address, tmp_path, monkeypatch):
    (study := tmp_path / "study").mkdir()
    for name, text in STUDY.items():
        (study / name).write_text(text)
    monkeypatch.syspath_prepend(study)
    players = [study / "entry.py", importlib.import_module("own_players").Favourite]
    changes = {"ppo.loss": f"{study}/mine.py:loss", "league.players": players, "device": "auto"}
    config = load_config(tiny("steps=64", "ppo.matches=4"), changes)
    here = train(config, tmp_path / "here", seeds=[1])
    with pytest.raises(InputError, match=r"no node .* has a GPU"):
        train(config, tmp_path / "there", seeds=[1], overrides={"device": "cuda"}, ray=address)

    def pool_without_the_files(*arguments):
        pool = RayPool(*arguments)
        submit = pool.submit
        pool.submit = lambda *task: shutil.rmtree(study) or submit(*task)
        return pool

    monkeypatch.setattr(side_by_side, "RayPool", pool_without_the_files)
    at_work = tmp_path / "at work"
    doomed = cluster.add_node(num_gpus=1, env_vars={"HANG_AFTER_TOUCHING": str(at_work)}, **NODE)
    with ThreadPoolExecutor(1) as thread:
        there = thread.submit(train, config, tmp_path / "there", seeds=[1], ray=address)
        wait_until(lambda: at_work.exists() or there.done())
        assert at_work.exists(), there.result()
        cluster.remove_node(doomed, allow_graceful=False)
        successor = cluster.add_node(num_gpus=1, **NODE)
        run = there.result() / "seed-1"
    cluster.remove_node(successor)
    assert (run / "agent.safetensors").read_bytes() == (here / "seed-1" / "agent.safetensors").read_bytes()
    assert (run / "source" / "sizes.py").read_text() == STUDY["sizes.py"]
    assert list((run / "tensorboard").iterdir())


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
