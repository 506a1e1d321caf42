"""The warm process. It only forks, so it never holds anything of the referee's or of any entry's."""

from __future__ import annotations

import array
import contextlib
import gc
import importlib
import os
import shutil
import signal
import socket
import sys
import traceback

from throwdown.formats.entries.isolation import process_tree
from throwdown.formats.entries.isolation.supervisor import supervise


def main() -> None:
    """Serve the socket on standard input until the referee closes it or dies, then leave nothing behind."""
    scratch_root, *libraries = sys.argv[1:]
    requests = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    process_tree.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        for library in ("numpy.random", *libraries):
            # If it matters, the entry's own import will fail, with a traceback.
            with contextlib.suppress(Exception):
                importlib.import_module(library)
        gc.freeze()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        requests.sendall(b".")
        for descriptors in iter(lambda: _receive_descriptors(requests), []):
            _fork_supervisor(requests, *descriptors)
    finally:
        process_tree.end_descendants()
        shutil.rmtree(scratch_root, ignore_errors=True)
        os._exit(0)


def _receive_descriptors(requests: socket.socket) -> list[int]:
    """A seat's lifeline and two pipes, or none once the referee has gone."""
    descriptors = array.array("i")
    for _, _, data in requests.recvmsg(1, socket.CMSG_LEN(3 * descriptors.itemsize))[1]:
        descriptors.frombytes(data)
    return list(descriptors)


def _fork_supervisor(requests: socket.socket, lifeline: int, *entry_pipes: int) -> None:
    if os.fork() == 0:
        try:
            requests.close()
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            supervise(socket.socket(fileno=lifeline), entry_pipes)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    for descriptor in (lifeline, *entry_pipes):
        os.close(descriptor)
