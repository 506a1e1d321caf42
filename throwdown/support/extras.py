"""Importing what only an extra installs."""

import importlib
import shlex
import sys
from types import ModuleType

from throwdown.support.errors import InputError


def import_extra(module: str, extra: str, subject: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(f"{subject} needs {module}; install it with: {install_command(extra)}") from error


def install_command(extra: str) -> str:
    """What adds an extra to this Python. Throwdown is on no package index, so it names the extra's own packages."""
    from importlib import metadata

    try:
        installed = metadata.distribution("throwdown")
    except metadata.PackageNotFoundError:
        return f"pip install '.[{extra}]', in Throwdown's folder"
    marked = (requirement.partition(";") for requirement in installed.requires or ())
    packages = [package.strip() for package, _, marker in marked if marker.replace('"', "'").endswith(f"'{extra}'")]
    # An environment that uv made has no pip.
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        return shlex.join(["uv", "pip", "install", "--python", sys.executable, *packages])
    return shlex.join([sys.executable, "-m", "pip", "install", *packages])
