"""Entries in processes of their own. All that needs POSIX is in this folder, and is imported only when used.

referee ── launcher (warm, shared) ── supervisor (one a seat) ── the entry ── its children

Under `--python` that interpreter runs `launcher.py`, `supervisor.py` and `process_tree.py`, so they keep to
Python 3.7 and the standard library.
"""

import importlib
import os


def is_available() -> bool:
    try:
        for module in ("fcntl", "resource"):
            importlib.import_module(module)
    except ImportError:
        return False
    return hasattr(os, "fork")
