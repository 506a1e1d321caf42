"""The referee's handle on one kept process."""

import contextlib
import json
import os
import select
import shutil
import socket
import time
from dataclasses import dataclass
from typing import Any

from throwdown.formats.entry_files import EntryFiles
from throwdown.formats.format import Launch
from throwdown.formats.isolation.launchers import open_seat

_LONGEST_LINE = 1 << 16
_STOP_SECONDS = 10
_KEPT_LINES = 12


@dataclass(frozen=True)
class Ending:
    trouble: str = "its supervising process was killed"
    """Empty if it was still running properly when it was stopped."""
    status: int | None = None
    output: str = ""

    def explain(self, otherwise: str) -> str:
        """Why it stopped, and the last that it printed."""
        lines = "\n".join(line[:300] for line in self.output.strip("\n").splitlines()[-_KEPT_LINES:])
        return (self.trouble or otherwise) + (f"\nIts last output:\n{lines}" if lines else "")


class SupervisedProcess:
    """A program, or a Python entry, at work in a fresh copy of its files."""

    def __init__(self, entry_files: EntryFiles, launch: Launch, memory_mb: int, **entry: Any) -> None:
        # Pipes, because a socket also wakes its idle end whenever the other one reads.
        (entry_reads, self._outgoing), (self._incoming, entry_writes) = os.pipe(), os.pipe()
        self._resources = contextlib.ExitStack()
        self._resources.callback(os.close, self._outgoing)
        self._resources.callback(os.close, self._incoming)
        os.set_blocking(self._outgoing, False)
        self._unread = b""
        self._ending: Ending | None = None
        self._poller = select.poll()
        self._poller.register(self._incoming, select.POLLIN)
        try:
            self.lifeline, self.scratch = open_seat(launch.libraries, (entry_reads, entry_writes))
            self._resources.callback(shutil.rmtree, self.scratch, ignore_errors=True)
            self._resources.enter_context(self.lifeline)
            self._resources.callback(self.stop)
            main = entry_files.unpack(self.scratch)
            self.folder = main.parent
            for name, content in launch.built.items():
                (self.folder / name).parent.mkdir(exist_ok=True)
                (self.folder / name).write_bytes(content)
            job = {
                "folder": str(self.folder),
                "command": launch.command,
                "environment": launch.environment | {"TMPDIR": str(self.scratch), "PWD": str(self.folder)},
                "memory_mb": memory_mb,
                "entry": entry | {"main": str(main)},
            }
            self.lifeline.sendall(json.dumps(job).encode() + b"\n")
        except BaseException:
            self.close()
            raise
        finally:
            os.close(entry_reads)
            os.close(entry_writes)

    def send(self, line: bytes) -> None:
        try:
            os.write(self._outgoing, line)
        except OSError:
            # It has died or stopped listening, which the next `receive` finds out.
            return

    def receive(self, seconds: float) -> bytes:
        """The next line. Raises `TimeoutError`, or `EOFError` if no more can come."""
        deadline = time.monotonic() + seconds
        while b"\n" not in self._unread:
            if not self._poller.poll(max(deadline - time.monotonic(), 0) * 1000):
                raise TimeoutError
            chunk = os.read(self._incoming, 4096)
            if not chunk or len(self._unread) > _LONGEST_LINE:
                raise EOFError
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def stop(self, patience: float = 0) -> Ending:
        """End it and its children, unless it ends by itself within `patience` seconds."""
        if self._ending is None:
            self._ending = Ending()
            with contextlib.suppress(OSError, ValueError):
                if patience:
                    poller = select.poll()
                    poller.register(self.lifeline, select.POLLIN)
                    poller.poll(patience * 1000)
                self.lifeline.settimeout(_STOP_SECONDS)
                with contextlib.suppress(OSError):
                    self.lifeline.shutdown(socket.SHUT_WR)
                with self.lifeline.makefile("rb") as answer:
                    self._ending = Ending(**json.loads(answer.readline()))
        return self._ending

    def without_scratch(self, text: str) -> str:
        """Text that reads the same in every run, though the scratch folder's name is random."""
        return text.replace(f"{self.folder}/", "").replace(str(self.scratch), "...")

    def close(self) -> None:
        self._resources.close()
