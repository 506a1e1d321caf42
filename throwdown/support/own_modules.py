"""Telling the user's own Python files from those that are installed, which another machine can be expected to have."""

import sysconfig
from pathlib import Path


def is_own_module(name: str, file: object) -> bool:
    """Whether the module of this name, from this file, is neither Python's, nor an installed package's, nor ours."""
    if not isinstance(file, str) or not file.endswith(".py") or name.partition(".")[0] in ("throwdown", "__main__"):
        return False
    path = Path(file)
    installed = {"site-packages", "dist-packages"} & set(path.parts) or path.is_relative_to(
        sysconfig.get_path("stdlib")
    )
    return path.is_absolute() and not installed
