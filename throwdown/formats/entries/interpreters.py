"""Which programs will run entries, since another one may play another game."""

import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from throwdown.support.errors import InputError, option

OLDEST_PYTHON = (3, 7)
OWN_PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
_PROBE_SECONDS = 60

# It must run on Python 2 too, to be told that it is too old.
_PROBE = """
import sys
del sys.path[0]
import json, os
names = [name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder)]
packages = sorted(name for name in names if name.endswith((".dist-info", ".egg-info")))
print("\\n" + json.dumps([list(sys.version_info[:3]), os.path.realpath(sys.prefix), packages]))
"""


@dataclass(frozen=True)
class OtherPython:
    """The interpreter that `--python` names."""

    executable: str
    version: str
    digest: str
    """Of its place, and of the packages that are installed in it with their versions."""
    has_numpy_1: bool


def find_python(place: str | os.PathLike[str]) -> OtherPython | None:
    """From an interpreter's path, its name on PATH, or its environment's folder. None if it is Throwdown's own."""
    path = os.path.expanduser(place)  # noqa: PTH111 (this never raises)
    found = shutil.which(Path(path, "bin", "python") if os.path.isdir(path) else path)  # noqa: PTH112
    if not found:
        raise InputError(f'{option("python")}: "{place}" is neither a program nor the folder of a virtual environment')
    # Not resolved: a virtual environment's python is a link to one that lacks its packages.
    executable = str(Path(found).absolute())
    try:
        version, prefix, packages = json.loads(_output(executable, "-c", _PROBE).splitlines()[-1])
        version_text = ".".join(map(str, version))
    except (OSError, subprocess.SubprocessError, ValueError, IndexError, TypeError) as error:
        raise InputError(f"{option('python')}: {executable} is not a working Python interpreter") from error
    if tuple(version) < OLDEST_PYTHON:
        raise InputError(f"{option('python')} needs Python 3.7 or later, and {executable} is {version_text}")
    if prefix == os.path.realpath(sys.prefix):
        return None
    digest = hashlib.blake2b(ascii((prefix, packages)).encode(), digest_size=8).hexdigest()
    return OtherPython(
        executable, f"Python {version_text}", digest, any(each.startswith("numpy-1.") for each in packages)
    )


def program_version(name: str) -> str:
    """The first line that a program on PATH gives for `--version`, or `""`."""
    return _version(found) if (found := shutil.which(name)) else ""


@functools.cache
def _version(program: str) -> str:
    try:
        return _output(program, "--version").strip().partition("\n")[0]
    except (OSError, subprocess.SubprocessError):
        return ""


def _output(*command: str) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PROBE_SECONDS, check=True)
    return done.stdout.decode(errors="replace")
