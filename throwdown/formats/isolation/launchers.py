"""The referee's few warm processes: one for most entries, and others with slow libraries imported."""

import atexit
import contextlib
import os
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from pathlib import Path

import throwdown

MAX_IDLE_LAUNCHERS = 3
_START_SECONDS = 300
_STOP_SECONDS = 10

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    # Our own Ruby and C exports start this Python, which is sure to have NumPy.
    "THROWDOWN_PYTHON": sys.executable,
    # One thread each: a fork inherits no thread pool, and entries share the cores.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"),
}
_PROGRAM = (
    f"import sys; sys.path.append({str(Path(throwdown.__file__).parents[1])!r}); "
    "from throwdown.formats.isolation.launcher import main; main()"
)


class Launcher:
    def __init__(self, libraries: tuple[str, ...]) -> None:
        self.scratch_root = Path(tempfile.mkdtemp(prefix="throwdown-")).resolve()
        self.lifelines: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self.requests, theirs = socket.socketpair()
        with theirs:
            # A new program, not a fork, so it knows no seed. In its own session it outlasts a kill of ours.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, str(self.scratch_root), *libraries],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,
            )
        self.requests.settimeout(_START_SECONDS)
        self.requests.recv(1)

    @property
    def busy(self) -> bool:
        return any(lifeline.fileno() >= 0 for lifeline in self.lifelines)

    def fork_supervisor(self, entry_pipes: tuple[int, int]) -> socket.socket:
        lifeline, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.requests, [b"."], [theirs.fileno(), *entry_pipes])
        self.lifelines.add(lifeline)
        return lifeline

    def close(self) -> None:
        self.requests.close()
        try:
            self.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        shutil.rmtree(self.scratch_root, ignore_errors=True)


# The most recently used comes last.
_launchers: dict[tuple[str, ...], Launcher] = {}
_lock = threading.Lock()


def open_seat(libraries: tuple[str, ...], entry_pipes: tuple[int, int]) -> tuple[socket.socket, Path]:
    """The lifeline to a new supervisor, and an empty scratch folder."""
    with _lock:
        launcher = _launchers.pop(libraries, None)
        if launcher is None or launcher.process.poll() is not None:
            _allow_many_open_files()
            launcher = Launcher(libraries)
        _launchers[libraries] = launcher
        lifeline = launcher.fork_supervisor(entry_pipes)
        idle = [key for key, each in _launchers.items() if not each.busy]
        for key in idle[:-MAX_IDLE_LAUNCHERS]:
            _launchers.pop(key).close()
        return lifeline, Path(tempfile.mkdtemp(dir=launcher.scratch_root))


@atexit.register
def close_launchers() -> None:
    while _launchers:
        _launchers.popitem()[1].close()


def _allow_many_open_files() -> None:
    """Each seat takes three, and training opens hundreds of seats."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65536)), hard))


def _disown_launchers() -> None:
    """In a fork of the referee, let go of its launchers, so that they still notice when it dies."""
    global _lock
    _lock = threading.Lock()
    while _launchers:
        _launchers.popitem()[1].requests.close()


os.register_at_fork(after_in_child=_disown_launchers)
