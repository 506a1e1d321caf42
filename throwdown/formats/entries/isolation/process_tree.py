"""A process's descendants: finding, measuring and ending them. Only Linux shows those that left its group."""

from __future__ import annotations

import contextlib
import ctypes
import os
import resource
import signal
import time
from collections import defaultdict
from collections.abc import Iterable

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_prctl = getattr(ctypes.CDLL(None), "prctl", lambda *arguments: None)


def adopt_orphans() -> None:
    """Keep even a daemon among this process's descendants."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)


class ProcessTree:
    """This process's descendants. It remembers who is not one, so that looking again is cheap."""

    def __init__(self, strangers: Iterable[str] = ()) -> None:
        self.strangers = set(strangers)

    def members(self) -> list[int]:
        running = running_pids()
        children = defaultdict(list)
        for pid in running - self.strangers:
            with contextlib.suppress(IndexError):
                _, _, after_name = read_proc(pid, "stat").rpartition(b")")
                children[int(after_name.split()[1])].append(int(pid))
        family = [os.getpid()]
        for parent in family:
            family += children.pop(parent, [])
        self.strangers = running.difference(map(str, family))
        return family[1:]


def read_proc(pid: int | str, name: str) -> bytes:
    """Empty if the process has gone. Several times faster than `open`, which counts with many supervisors."""
    try:
        descriptor = os.open(f"/proc/{pid}/{name}", os.O_RDONLY)
        try:
            return os.read(descriptor, 4096)
        finally:
            os.close(descriptor)
    except OSError:
        return b""


def running_pids() -> set[str]:
    try:
        return set(filter(str.isdigit, os.listdir("/proc")))  # noqa: PTH208
    except FileNotFoundError:
        return set()


def resident_mb(pids: list[int]) -> float:
    """The memory that these processes use, apart from mapped files such as libraries."""
    pages = 0
    for pid in pids:
        with contextlib.suppress(ValueError):
            _, resident, shared, *_ = map(int, read_proc(pid, "statm").split())
            pages += resident - shared
    return pages * resource.getpagesize() / 2**20


def end_descendants() -> None:
    # Having adopted the orphans, a process without children has no descendants at all.
    while _reap():
        pids = ProcessTree().members()
        if not pids:
            return
        for pid in pids:
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.001)


def _reap() -> bool:
    """Whether any child is left."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True
