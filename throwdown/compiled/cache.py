"""Where compiled kernels are kept.

numba notices a change only in a kernel's own file, and an installed package may be read-only. So each module's
kernels go in a user folder named by a hash of that module and of all that it imports from this package.
"""

import atexit
import functools
import hashlib
import os
import re
import shutil
import stat
import tempfile
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(r"^from (throwdown[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@functools.cache
def cache_root() -> Path:
    """`THROWDOWN_CACHE`, or the user's cache folder, or a temporary one if that cannot be written."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    root = Path(os.environ.get("THROWDOWN_CACHE") or user_cache / "throwdown")
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        return _temporary_root()
    return root


def _temporary_root() -> Path:
    """A cache holds code, so a lasting one in a shared place must be this user's alone."""
    root = Path(tempfile.gettempdir(), f"throwdown-cache-{os.getuid()}") if hasattr(os, "getuid") else None
    if root:
        root.mkdir(mode=0o700, exist_ok=True)
        found = root.lstat()
        if found.st_uid == os.getuid() and found.st_mode == stat.S_IFDIR | 0o700:
            return root
    root = Path(tempfile.mkdtemp(prefix="throwdown-cache-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


@functools.cache
def source_hash(source: Path) -> str:
    """Changes when the file does, or any module of this package that it imports, however indirectly."""
    seen, waiting = set(), [source]
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            waiting += _imported_files(path)
    return hashlib.blake2b("\0".join(sorted(map(_text, seen))).encode(), digest_size=10).hexdigest()


@functools.cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


@functools.cache
def _imported_files(path: Path) -> list[Path]:
    files = []
    for module, names in _IMPORT.findall(_text(path)):
        stem = PACKAGE.joinpath(*module.split(".")[1:])
        if stem.is_dir():
            files += [stem / "__init__.py", *(stem / f"{name}.py" for name in re.findall(r"\w+", names))]
        else:
            files.append(stem.with_suffix(".py"))
    return [file for file in files if file.is_file()]
