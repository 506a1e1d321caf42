"""The far end of the pipe from a Ruby or C shim."""

import sys

from throwdown.formats.export.adapters.contestant import secret_seed
from throwdown.formats.export.adapters.historian import Historian


def serve_shim(seed: str) -> None:
    """Each line holds my moves, a tab and theirs; the answer is one letter. With no seed, it picks one."""
    historian = Historian(int(seed) if seed else secret_seed())
    for line in sys.stdin.buffer:
        mine, _, theirs = line.decode("latin-1").rstrip("\n").partition("\t")
        sys.stdout.write(historian.answer(list(zip(mine, theirs))))  # noqa: B905 (`strict` needs Python 3.10)
        sys.stdout.flush()
