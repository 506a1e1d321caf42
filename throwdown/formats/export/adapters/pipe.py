"""The Python process that a Ruby or C shim asks for its moves."""

import sys

from throwdown.formats.export.adapters.agent_match import secret_seed
from throwdown.formats.export.adapters.match_tracker import MatchTracker


def serve_shim(seed: str) -> None:
    """Each line holds my moves, a tab and theirs; the answer is one letter. With no seed, it picks one."""
    tracker = MatchTracker(int(seed) if seed else secret_seed())
    for line in sys.stdin.buffer:
        mine, _, theirs = line.decode("latin-1").rstrip("\n").partition("\t")
        sys.stdout.write(tracker.answer(list(zip(mine, theirs))))  # noqa: B905 (`strict` needs Python 3.10)
        sys.stdout.flush()
