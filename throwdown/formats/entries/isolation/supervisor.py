"""The parent of one entry for one match. It takes the entry's prints, enforces limits, and cleans up."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import resource
import select
import signal
import socket
import sys
import time
from pathlib import Path
from typing import Any

from throwdown.formats.entries.hosts import FROM_REFEREE, TO_REFEREE, python
from throwdown.formats.entries.isolation import process_tree

MAX_OUTPUT_MB = 256
MAX_FILE_MB = 1024
MAX_PROCESSES = 64
KEPT_OUTPUT_BYTES = 2000
_FIRST_LOOK_SECONDS = 0.04


def supervise(lifeline: socket.socket, entry_pipes: tuple[int, ...]) -> None:
    """Run the job that comes down the lifeline until it ends or the line is cut; answer how it went."""
    job = json.loads(lifeline.makefile("rb").readline() or "null")
    if job is None:
        return
    try:
        ending = _run(job, lifeline, entry_pipes)
    except OSError as error:
        ending = {"failure": str(error)}
    with contextlib.suppress(OSError):
        lifeline.sendall(json.dumps(ending).encode() + b"\n")


def _run(job: dict[str, Any], lifeline: socket.socket, entry_pipes: tuple[int, ...]) -> dict[str, Any]:
    process_tree.adopt_orphans()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    relatives = process_tree.ProcessTree(strangers=process_tree.running_pids())
    (output, entry_output), (failure, entry_failure) = os.pipe(), os.pipe()
    pid = os.fork()
    if pid == 0:
        lifeline.close()
        os.close(output)
        os.close(failure)
        _become_entry(job, entry_pipes, entry_output, entry_failure)
    for descriptor in (*entry_pipes, entry_output, entry_failure):
        os.close(descriptor)

    # This pipe closes before any of the entry's code runs, so what comes down it is never the entry's fault.
    why = os.read(failure, 4096).decode(errors="replace")
    watch = _Watch(pid, relatives, output, job["memory_mb"])
    excess = watch.until_trouble(lifeline)
    watch.end()
    return {"excess": excess, "status": watch.status, "output": watch.tail.decode(errors="replace"), "failure": why}


def _become_entry(job: dict[str, Any], pipes: tuple[int, ...], output: int, failure: int) -> None:
    try:
        failure = _moved(failure)
        _set_up_process(job, pipes, output)
        if job["command"]:
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            os.execvp(job["command"][0], job["command"])
    except OSError as error:
        os.write(failure, str(error).encode(errors="replace"))
        os._exit(1)
    os.close(failure)
    sys.dont_write_bytecode = True
    try:
        python.serve(**job["entry"])
    finally:
        os._exit(0)


def _set_up_process(job: dict[str, Any], pipes: tuple[int, ...], output: int) -> None:
    os.setsid()
    process_tree.die_with_parent()
    output, incoming, outgoing = map(_moved, (output, *pipes))
    for place, descriptor in {1: output, 2: output, FROM_REFEREE: incoming, TO_REFEREE: outgoing}.items():
        os.dup2(descriptor, place)
    for descriptor in (output, incoming, outgoing):
        os.close(descriptor)
    os.chdir(job["folder"])
    os.environ.update(job["environment"])
    _lower_limit(resource.RLIMIT_CORE, 0)
    _lower_limit(resource.RLIMIT_FSIZE, MAX_FILE_MB << 20)
    _lower_limit(resource.RLIMIT_DATA, reservable_bytes(job["memory_mb"]))
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def reservable_bytes(memory_mb: int) -> int:
    """Only a backstop between the supervisor's looks: runtimes reserve far more than they touch."""
    return (2 * memory_mb + 2048) << 20


def _moved(descriptor: int) -> int:
    """Out of the way of the low numbers that the entry's descriptors are to have."""
    copy = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, 10)
    os.close(descriptor)
    return copy


def _lower_limit(kind: int, limit: int) -> None:
    # It fails only where the limit is lower already.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(kind, (limit, limit))


class _Watch:
    def __init__(self, pid: int, relatives: process_tree.ProcessTree, output: int, memory_mb: int) -> None:
        self.pid, self.relatives, self.output, self.memory_mb = pid, relatives, output, memory_mb
        self.status: int | None = None
        self.tail = b""
        self.printed = 0
        self.pids, self.activations = [pid], b""

    def until_trouble(self, lifeline: socket.socket) -> str:
        """The limit that the entry went over, or `""` once it has ended or the referee has finished with it."""
        child_ended, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        watched: list[Any] = [lifeline, child_ended, self.output]
        began = time.monotonic()
        next_look = began + _FIRST_LOOK_SECONDS
        while not self._has_exited():
            now = time.monotonic()
            if now >= next_look:
                excess = self._excess()
                if excess:
                    return excess
                # Less often as it ages: in training, hundreds of supervisors are waiting at once.
                next_look = now + min(_FIRST_LOOK_SECONDS + (now - began) / 10, 1.0)
            ready = select.select(watched, [], [], next_look - now)[0]
            if lifeline in ready:
                return ""
            if child_ended in ready:
                os.read(child_ended, 4096)
            if self.output in ready and not self._read_output():
                watched.remove(self.output)
        return ""

    def end(self) -> None:
        for kill in (os.killpg, os.kill) if self.status is None else (os.killpg,):
            with contextlib.suppress(OSError):
                kill(self.pid, signal.SIGKILL)
        if self.status is None:
            os.waitpid(self.pid, 0)
        process_tree.end_descendants()
        os.set_blocking(self.output, False)
        with contextlib.suppress(BlockingIOError):
            self._read_output()

    def _has_exited(self) -> bool:
        pid, status = os.waitpid(self.pid, os.WNOHANG)
        if pid:
            self.status = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        return pid != 0

    def _read_output(self) -> bool:
        chunk = os.read(self.output, 1 << 20)
        self.printed += len(chunk)
        self.tail = (self.tail + chunk)[-KEPT_OUTPUT_BYTES:]
        return bool(chunk)

    def _excess(self) -> str:
        # An only child that has not run since the last look cannot have started others.
        activations = process_tree.read_proc(self.pid, "status")
        if activations != self.activations or len(self.pids) > 1:
            self.activations, self.pids = activations, self.relatives.members()
        if len(self.pids) > MAX_PROCESSES:
            return f"started more than {MAX_PROCESSES} processes"
        if process_tree.resident_mb(self.pids) > self.memory_mb:
            return f"used more than the memory limit of {self.memory_mb:,} MB"
        if self.printed > MAX_OUTPUT_MB << 20:
            return f"printed more than the output limit of {MAX_OUTPUT_MB} MB"
        return ""
