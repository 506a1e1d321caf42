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
from throwdown.formats.entries.format import Launch

MAX_IDLE_LAUNCHERS = 6
"""A tournament goes round all of its entries, so with too few, every match would import its libraries again."""
_START_SECONDS = 300
_STOP_SECONDS = 10
_DYING_SECONDS = 1

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    # Our own Ruby and C exports start this Python, which is sure to have NumPy.
    "THROWDOWN_PYTHON": sys.executable,
    # One thread each: a fork inherits no thread pool, and entries share the cores.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"),
}
_PACKAGE = str(Path(throwdown.__file__).parent)
_OWN_START = f"""
sys.path.append({str(Path(_PACKAGE).parent)!r})
import throwdown.formats.entries.hosts.seated
"""
# Empty packages, since the real ones import NumPy and more. The folder above them may hold other packages too.
_OTHER_START = f"""
import os, types
for name in ("throwdown", "throwdown.formats", "throwdown.game"):
    sys.modules[name] = types.ModuleType(name)
    sys.modules[name].__path__ = [os.path.join({_PACKAGE!r}, *name.split(".")[1:])]
sys.modules["throwdown"].game = sys.modules["throwdown.game"]
from throwdown.formats.entries.hosts import stand_in
stand_in.install()
"""
_PROGRAM = """
import sys
sys.path[:] = filter(None, sys.path)
{}
from throwdown.formats.entries.hosts import carykh, fcc, kaggle, pltw, softwire
from throwdown.formats.entries.isolation.launcher import main
main()
"""


class Launcher:
    def __init__(self, python: str | None, libraries: tuple[str, ...]) -> None:
        self.lifelines: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        program = _PROGRAM.format(_OTHER_START if python else _OWN_START)
        with contextlib.ExitStack() as on_failure:
            self.scratch_root = Path(tempfile.mkdtemp(prefix="throwdown-")).resolve()
            on_failure.callback(shutil.rmtree, self.scratch_root, ignore_errors=True)
            self.requests, theirs = socket.socketpair()
            on_failure.enter_context(self.requests)
            with theirs:
                # A new program, not a fork, so it knows no seed. In its own session it outlasts a kill of ours.
                self.process = subprocess.Popen(
                    [python or sys.executable, "-c", program, str(self.scratch_root), *libraries],
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    env=os.environ | _ENVIRONMENT,
                    start_new_session=True,
                )
            on_failure.callback(self.close)
            self.requests.settimeout(_START_SECONDS)
            if not self.requests.recv(1):
                raise OSError(f"{python or sys.executable} ended as it started")
            on_failure.pop_all()

    def has_ended(self) -> bool:
        """It ends its supervisors first, so this waits a little."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_DYING_SECONDS)
        return self.process.returncode is not None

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
_launchers: dict[tuple[str | None, tuple[str, ...]], Launcher] = {}
_lock = threading.Lock()


def open_seat(launch: Launch, entry_pipes: tuple[int, int]) -> tuple[Launcher, socket.socket, Path]:
    """The launcher, the lifeline to a new supervisor of its making, and an empty scratch folder."""
    kind = launch.python, launch.libraries
    with _lock:
        launcher = _launchers.pop(kind, None)
        if launcher is None or launcher.process.poll() is not None:
            _allow_many_open_files()
            launcher = Launcher(*kind)
        _launchers[kind] = launcher
        lifeline = launcher.fork_supervisor(entry_pipes)
        idle = [key for key, each in _launchers.items() if not each.busy]
        for key in idle[:-MAX_IDLE_LAUNCHERS]:
            _launchers.pop(key).close()
        return launcher, lifeline, Path(tempfile.mkdtemp(dir=launcher.scratch_root))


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
