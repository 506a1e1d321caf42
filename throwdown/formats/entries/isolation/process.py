"""The referee's handle on one supervised process."""

import contextlib
import json
import os
import select
import shutil
import signal
import socket
from dataclasses import dataclass
from typing import Any

from throwdown.engine.seat import RefereeError
from throwdown.formats.entries.clock import wait_for
from throwdown.formats.entries.entry_files import EntryFiles
from throwdown.formats.entries.format import Launch, cannot_run

_LONGEST_LINE = 1 << 16
# Both run on every move: Python is quicker to find a number in bytes, and to allocate a small buffer.
_NEWLINE = ord("\n")
_CHUNK_BYTES = 256
_STOP_SECONDS = 10
_KEPT_LINES = 12


@dataclass(frozen=True)
class Ending:
    excess: str = ""
    """The limit that it went over, if it did."""
    status: int | None = None
    """Negative for a signal, and None if it had to be stopped."""
    output: str = ""
    failure: str = ""
    """Why it could not be started, which is no fault of its own."""

    @property
    def trouble(self) -> str:
        """Empty if it was still running properly when it was stopped."""
        if self.excess or self.status is None:
            return self.excess
        return f"crashed: {signal.strsignal(-self.status)}" if self.status < 0 else f"exited with status {self.status}"

    def explain(self, otherwise: str) -> str:
        """Why it stopped, and the last that it printed."""
        lines = "\n".join(line[:300] for line in self.output.strip("\n").splitlines()[-_KEPT_LINES:])
        return (self.trouble or otherwise) + (f"\nIts last output:\n{lines}" if lines else "")


_UNSUPERVISED = Ending("its supervising process was killed")


class SupervisedProcess:
    """A program, or a Python entry, at work in a fresh copy of its files."""

    def __init__(self, entry_files: EntryFiles, launch: Launch, memory_mb: int, **entry: Any) -> None:
        self._entry_files, self._memory_mb = entry_files, memory_mb
        self._unread = b""
        self._ending: Ending | None = None
        with contextlib.ExitStack() as self._resources:
            self._start(launch, entry)
            self._resources = self._resources.pop_all()

    def send(self, line: str) -> None:
        try:
            os.write(self._outgoing, f"{line}\n".encode("utf-8", "replace"))
        except OSError:
            # It has died or stopped listening, which `has_line` finds out.
            return

    def has_line(self, seconds: float) -> bool:
        """Wait for more of its answer, and say whether that is now whole. Raises `EOFError` if no more can come."""
        if _NEWLINE not in self._unread and self._poller.poll(seconds * 1000):
            chunk = os.read(self._incoming, _CHUNK_BYTES)
            if not chunk or len(self._unread) > _LONGEST_LINE:
                raise EOFError
            self._unread += chunk
        return _NEWLINE in self._unread

    def take_line(self) -> str:
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode("utf-8", "replace")

    def stop(self, patience: float = 0) -> Ending:
        """End it and its children, unless it ends by itself within `patience` seconds."""
        if self._ending is None:
            self._ending = _UNSUPERVISED
            poller = select.poll()
            poller.register(self._lifeline, select.POLLIN)
            with contextlib.suppress(OSError, ValueError):
                wait_for(lambda seconds: poller.poll(seconds * 1000), patience)
                with contextlib.suppress(OSError):
                    self._lifeline.shutdown(socket.SHUT_WR)
                if wait_for(lambda seconds: poller.poll(seconds * 1000), _STOP_SECONDS) is not None:
                    self._lifeline.settimeout(_STOP_SECONDS)
                    with self._lifeline.makefile("rb") as answer:
                        self._ending = Ending(**json.loads(answer.readline()))
        return self._ending

    def require_sound_machine(self, reason: str) -> None:
        """Raise `RefereeError` if what the entry is about to forfeit for was not its own doing."""
        from throwdown.formats.entries.isolation.machine import machine_trouble

        trouble = self.stop().failure
        if self._ending is _UNSUPERVISED and self._launcher.has_ended():
            trouble = "the process that starts entries was killed, or could start no more"
        if trouble := trouble or machine_trouble(reason, self.scratch, self._memory_mb):
            raise RefereeError(cannot_run(self._entry_files.originals[0], trouble))

    def without_scratch(self, text: str) -> str:
        """Text that reads the same in every run, though the scratch folder's name is random."""
        return text.replace(f"{self.folder}/", "").replace(str(self.scratch), "...")

    def close(self) -> None:
        self._resources.close()

    def _start(self, launch: Launch, entry: dict[str, Any]) -> None:
        from throwdown.formats.entries.isolation.launcher_pool import open_seat

        with contextlib.ExitStack() as entrys_ends:
            # Pipes, because a socket also wakes its idle end whenever the other one reads.
            entry_reads, self._outgoing = os.pipe()
            entrys_ends.callback(os.close, entry_reads)
            self._resources.callback(os.close, self._outgoing)
            self._incoming, entry_writes = os.pipe()
            entrys_ends.callback(os.close, entry_writes)
            self._resources.callback(os.close, self._incoming)
            self._launcher, self._lifeline, self.scratch = open_seat(launch, (entry_reads, entry_writes))
        self._resources.callback(shutil.rmtree, self.scratch, ignore_errors=True)
        self._resources.enter_context(self._lifeline)
        self._resources.callback(self.stop)
        os.set_blocking(self._outgoing, False)
        self._poller = select.poll()
        self._poller.register(self._incoming, select.POLLIN)
        main = self._entry_files.unpack(self.scratch)
        self.folder = main.parent
        for name, content in launch.built.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(content)
        job = {
            "folder": str(self.folder),
            "command": launch.command,
            "environment": launch.environment | {"TMPDIR": str(self.scratch), "PWD": str(self.folder)},
            "memory_mb": self._memory_mb,
            "entry": entry | {"adapter": launch.adapter, "main": str(main)},
        }
        self._lifeline.sendall(json.dumps(job).encode() + b"\n")
